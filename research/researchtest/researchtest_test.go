package researchtest

import (
	"context"
	"testing"

	"github.com/searchdocs/searchdocs/discovery"
)

func TestOnlyLoopbackIsResolved(t *testing.T) {
	step := onLoopback(func(context.Context, discovery.Location) (discovery.Pin, error) { return discovery.Pin{}, nil })
	for url, allowed := range map[string]bool{"": true, "http://127.0.0.1:9/a/b": true, "https://git.example/a/b": false, "git@git.example:a/b": false} {
		if _, err := step(t.Context(), discovery.Location{Want: discovery.Want{URL: url}}); (err == nil) != allowed {
			t.Errorf("%q: %v", url, err)
		}
	}
}
