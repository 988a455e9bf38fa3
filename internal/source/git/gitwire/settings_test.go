package gitwire

import "testing"

// Only an insteadOf changes an address.
func FuzzSettings(f *testing.F) {
	f.Add("url.https://b.example/.insteadof\nhttps://a.example/\x00http.proxy\n\x00http.https://a.example.sslcainfo\nx\x00.", "https://a.example/c/d")
	f.Fuzz(func(t *testing.T, listed, address string) {
		if s := parseSettings(listed); s.rewrite(address) != address && len(s.insteadOf) == 0 {
			t.Errorf("%q was rewritten by %+v", address, s)
		}
	})
}
