// Package workflow is a host's own code around a machine. Its test shows how to
// check such code with researchtest, with no network and no key.
package workflow

import (
	"context"
	"fmt"

	"github.com/searchdocs/searchdocs/research"
)

// UpgradeNote says how to replace a call in the given version of a repository.
// It refuses an answer that needed any warning.
func UpgradeNote(ctx context.Context, m *research.Machine, url, version, call string) (string, error) {
	result, err := m.Run(ctx, research.Request{Query: "What replaces " + call + "?", URL: url, Version: version})
	if err != nil {
		return "", err
	}
	if len(result.Warnings) > 0 {
		return "", fmt.Errorf("the answer is not to be trusted: %s", result.Warnings[0])
	}
	return fmt.Sprintf("In %s: %s", result.Metadata.Version, result.Findings), nil
}
