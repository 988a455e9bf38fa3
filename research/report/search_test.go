package report

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"testing"

	"github.com/searchdocs/searchdocs/research"
	"github.com/searchdocs/searchdocs/research/websearch"
)

func TestOnlyPagesOnPublicAddressesAreTold(t *testing.T) {
	public, private := netip.MustParseAddr("1.2.3.4"), netip.MustParseAddr("10.0.0.7")
	lookup := func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if addrs := map[string][]netip.Addr{"docs.example": {public}, "own.example": {public}, "wiki.example": {private}, "both.example": {public, private}}[host]; addrs != nil {
			return addrs, nil
		}
		return nil, errors.New("no such host")
	}
	m := Machine{options: Options{Search: []websearch.Searcher{websearch.Gemini{}}}, shared: research.Options{AllowHosts: []string{"own.example"}}}
	pages := []string{"https://wiki.example/a", "https://docs.example/a", "https://own.example/a", "https://both.example/a", "https://unknown.example/a"}
	if got := m.publicPages(t.Context(), pages, lookup); !slices.Equal(got, pages[1:2]) {
		t.Errorf("%q", got)
	}
}
