package limit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/internal/base/limit"
)

func TestRequests(t *testing.T) {
	full, buffer := strings.Repeat("x", limit.RequestBytes), strings.Repeat("y", 64<<10)
	for _, tc := range []struct {
		name, input string
		want        []string
	}{
		{"ordinary variation", "\ufeffa\r\n\n  \n b \nc", []string{"a", "b", "c"}},
		{"at the limit", full + "\r\nb\n", []string{full, "b"}},
		{"a byte over", "a\n" + full + "z\nb\n", []string{"a", "over: xxz", "b"}},
		{"far over, and never ended", full + full + "end", []string{"over: end"}},
		{"a last line that fills the buffer", buffer, []string{buffer}},
	} {
		var got []string
		for request, err := range limit.Requests(strings.NewReader(tc.input)) {
			if err != nil {
				t.Fatal(err)
			} else if tail := request.Tail(); request.Err() != nil {
				got = append(got, "over: "+string(tail[len(tail)-3:]))
			} else {
				got = append(got, string(request.Bytes()))
			}
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %.20q", tc.name, got)
		}
	}
}
