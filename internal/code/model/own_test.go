package model

import "testing"

func TestAResultInADependencyIsNotTheSourcesOwn(t *testing.T) {
	asked, folder := &Source{}, &Source{Package: Package{Name: "knots"}}
	published := &Source{Package: Package{Name: "knots", Version: "1.0.0"}}
	for _, c := range []struct {
		result Result
		want   bool
	}{
		{Result{Kind: "function"}.From(asked, asked), true},
		{Result{Kind: "function"}.From(folder, asked), false},
		{Result{Kind: "function"}.From(published, asked), false},
		{Result{Kind: KindReference}.From(published, asked), true},
		{Result{Kind: KindReexport, Package: "knots"}, true},
	} {
		if c.result.IsOwn() != c.want {
			t.Errorf("IsOwn of %+v is not %v", c.result, c.want)
		}
	}
}
