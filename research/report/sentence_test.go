package report

import "testing"

func TestADocCommentOutranksAnAside(t *testing.T) {
	code := "func run() {\n\t// Count the retry before the pause starts.\n\tn++\n}\n\n// Retry calls again until the call succeeds.\nfunc Retry() {}\n"
	d := digester{job{Pool: []document{{Source: Source{Title: "a.go", Kind: KindLibrary}, Passages: []passage{{Text: code}}}}}, topicTerms("retry")}
	if got := d.sentences([]finding{{}}); len(got) != 2 || got[0].Quote != "Retry calls again until the call succeeds." {
		t.Errorf("%+v", got)
	}
}
