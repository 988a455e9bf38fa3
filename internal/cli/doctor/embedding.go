package doctor

import (
	"context"
	"fmt"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/embed"
)

func (d Doctor) checkRuntime() Check {
	version, err := embed.CheckRuntime(d.Embedding.Runtime)
	switch {
	case err == nil:
		return Check{"embeddings", "runtime", OK, "ONNX Runtime " + version, ""}
	case d.Embedding.Model == "" && d.Embedding.Runtime == "":
		return Check{"embeddings", "runtime", Absent, "no ONNX Runtime", "Only an embedding model may need it; with one set, doctor says how to get it."}
	}
	check := failure("embeddings", "runtime", err)
	check.Status = Absent // if the model needs it, that check fails
	return check
}

// checkEmbedding runs the model, but does not download it.
func (d Doctor) checkEmbedding(ctx context.Context) Check {
	config := d.Embedding
	if config.Model == "" {
		return Check{"embeddings", "model", Absent, "not set", "Search uses words alone. SEARCH_DOCS_EMBED_MODEL=default adds " + embed.DefaultModel + "."}
	}
	config.Offline = true
	model := embed.New(config)
	defer model.Close()
	vector, err := model.EmbedQuery(ctx, "probe")
	if err == nil {
		return Check{"embeddings", "model", OK, fmt.Sprintf("%s: %d dimensions", config.Model, len(vector)), ""}
	}
	check := failure("embeddings", "model", err)
	switch {
	case searchdocs.HasCode(err, searchdocs.CodeOffline):
		check.Status = Absent
	case searchdocs.HasCode(err, searchdocs.CodeToolMissing):
		check.Detail, check.Hint = config.Model+" needs the runtime", ""
	}
	return check
}
