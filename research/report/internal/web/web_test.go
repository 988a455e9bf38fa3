package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/httpcall"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/testkit/property"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for addresses, want := range map[string]bool{
		"11.22.33.44 172.32.0.1 2a00::1 ::ffff:11.22.33.44 64:ff9b::b16:212c":                                  true,
		"127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1 240.0.0.1": false,
		":: ::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1::1 2001::1":     false,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("isPublic(%s) is not %t", address, want)
			}
		}
	}
}

func TestAPrivateHostIsNeverContactedUnlessAllowed(t *testing.T) {
	var hits atomic.Int32
	inner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { hits.Add(1); fmt.Fprint(w, "inside") }))
	defer inner.Close()
	outer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			http.Redirect(w, r, inner.URL, http.StatusFound)
		}
	}))
	defer outer.Close()
	byName := func(s *httptest.Server) string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }
	for _, c := range []struct {
		address string
		allow   []string
	}{{inner.URL, nil}, {byName(inner), nil}, {byName(outer), []string{"localhost"}}} {
		client := NewClient(c.allow)
		_, err := client.Read(t.Context(), c.address, nil)
		if client.Close(); !searchdocs.HasCode(err, searchdocs.CodeInvalidURL) || hits.Load() > 0 {
			t.Errorf("%v: %v after %d requests", c, err, hits.Load())
		}
	}
	client := NewClient([]string{"LocalHost", "127.0.0.1:1"})
	defer client.Close()
	if page, err := client.Read(t.Context(), byName(outer), nil); err != nil || page.Text != "inside" || page.URL != inner.URL {
		t.Errorf("allowed: %+v, %v", page, err)
	}
}

func TestRead(t *testing.T) {
	var busy, robots atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			robots.Add(1)
			fmt.Fprint(w, "User-agent: search-docs\nDisallow: /barred\n")
		case "/to":
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/gone":
			http.NotFound(w, r)
		case "/slow":
			<-r.Context().Done()
		case "/packed":
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = packed.Write(make([]byte, limit.PageBytes+1))
			packed.Close()
		case "/busy", "/closed":
			if r.URL.Path == "/closed" || busy.Add(1) < 3 {
				w.Header().Set("Retry-After", r.URL.RawQuery)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fallthrough
		default:
			fmt.Fprint(w, "some text")
		}
	}))
	defer server.Close()
	client := NewClient([]string{"127.0.0.1"})
	defer client.Close()
	admit := func(u *url.URL) error {
		if u.Path == "/denied" {
			return searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeOffline, "denied")
		}
		return nil
	}
	for path, want := range map[string]searchdocs.Code{
		"/page": "", "/busy?0": "", "/closed?3600": searchdocs.CodeRateLimited, "/gone": searchdocs.CodeNetwork,
		"/barred": searchdocs.CodeAuthRequired, "/to?/barred": searchdocs.CodeAuthRequired, "/to?/denied": searchdocs.CodeOffline,
		"/to?ftp://localhost/x": searchdocs.CodeInvalidURL, "/loop": searchdocs.CodeLimitExceeded, "/packed": searchdocs.CodeLimitExceeded,
	} {
		_, err := httpcall.Try(t.Context(), httpcall.Attempts{Timeout: time.Minute, Retries: 2}, func(ctx context.Context) (Page, error) { return client.Read(ctx, server.URL+path, admit) })
		if (err == nil) != (want == "") || err != nil && !searchdocs.HasCode(err, want) {
			t.Errorf("%s: %v, want %s", path, err, want)
		}
	}
	_, err := httpcall.Try(t.Context(), httpcall.Attempts{Timeout: 20 * time.Millisecond}, func(ctx context.Context) (Page, error) { return client.Read(ctx, server.URL+"/slow", nil) })
	if !searchdocs.HasCode(err, searchdocs.CodeTimeout) || !errors.Is(err, context.DeadlineExceeded) || robots.Load() != 1 {
		t.Errorf("a slow page: %v; robots.txt was fetched %d times", err, robots.Load())
	}
}

// pdfOf returns a PDF whose one page has the given content.
func pdfOf(content string) string {
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[10/Omega]>>>>",
	}
	file, table := "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

var (
	paper   = pdfOf("BT /F1 12 Tf 72 700 Td [(Old)-400(entries)] TJ 0 -14 Td (go first.) Tj 0 -40 Td (Next.) Tj ET")
	article = `<html lang="en"><title>Eviction</title><nav><a href="/">MENU</a></nav><script>SCRIPT</script><article><h2>Policies¶</h2><p>` +
		strings.Repeat("The <b>oldest</b> entry, as a rule, goes first. ", 20) + "</p><p hidden>HIDDEN</p><pre>a\n  b</pre></article>"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, contentType, raw, title, want string }{
		{"", "text/html", article, "Eviction", "## Policies\n\n" + strings.Repeat("The oldest entry, as a rule, goes first. ", 19) + "The oldest entry, as a rule, goes first.\n\n```\na\n  b\n```"},
		{"a.html", "", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b</p>", "", "日本"},
		{"", "text/plain; charset=koi8-r", "\xcd\xc9\xd2", "", "мир"},
		{"a.txt", "", "caf\xe9\r\nbar", "", "café\nbar"},
		{"a.md", "", "# Looms\r\rThey weave.", "Looms", "# Looms\n\nThey weave."},
		{"a.txt", "text/plain; charset=latin1", "\xff\xfeh\x00i\x00", "", "hi"},
		{"a.md", "", "---\ntitle: 'Notes'\n---\n<p>One</p>", "Notes", "<p>One</p>"},
		{"a.md", "", "\ufeff# Notes\nOne", "Notes", "# Notes\nOne"},
		{"", "application/octet-stream", paper, "", "## Page 1\n\nOld entries\ngo first.\n\nNext."},
	} {
		if page, err := Parse(t.Context(), []byte(c.raw), c.contentType, c.name); err != nil || page.Text != c.want || page.Title != c.title {
			t.Errorf("%.30q: %+v, %v", c.raw, page, err)
		}
	}
	for _, raw := range []string{"", "\x89PNG\x00\x00", paper[:200], pdfOf("BT ET"), pdfOf(strings.Repeat(" ", limit.PDFPageBytes+1)), "<html>" + strings.Repeat("<div>", 1000)} {
		if page, err := Parse(t.Context(), []byte(raw), "", ""); err == nil {
			t.Errorf("%.30q was read as %.30q", raw, page.Text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{paper, article, "---\ntitle: x\n---\n# A\n```\n# b\n```"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		page, err := Parse(ctx, bytes.Clone(raw), "", "")
		if _, typed := errors.AsType[*searchdocs.Error](err); !typed && page.Text == "" {
			t.Errorf("no text, and the error is %v", err)
		}
	})
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct {
		page     Page
		language string
		want     bool
	}{
		{Page{Language: "en-GB", Text: "The cache is full."}, "en", true},
		{Page{Language: "de"}, "en", false},
		{Page{Language: "de_AT"}, "DE", true},
		{Page{Language: "en", Text: "Der Cache ist voll und das ist nicht gut."}, "en", false},
		{Page{Text: "Кеш переполнен, LRU"}, "en", false},
		{Page{Text: "func evict(c *Cache) {}"}, "en", true},
	} {
		if c.page.IsIn(c.language) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestCanonical(t *testing.T) {
	want := Canonical("https://docs.example/a?x=1&y=2")
	for address, same := range map[string]bool{
		"HTTP://WWW.Docs.example:80/a/?y=2&x=1&utm_source=z#top": true, "https://docs.example/a/index.html?x=1&y=2": true,
		"https://docs.example/A?x=1&y=2": false, "https://docs.example/a?x=2&y=2": false, "https://docs.example:8443/a?x=1&y=2": false,
	} {
		if (Canonical(address) == want) != same {
			t.Errorf("%s is %s", address, Canonical(address))
		}
	}
}

func TestSplit(t *testing.T) {
	got := fmt.Sprintf("%q", Split("Lead.\n# A\nOne two. Three four.\n\nFive.\n## B\n```\n# c\n```", 16))
	if want := `[{"" "Lead."} {"A" "One two."} {"A" "Three four."} {"A" "Five."} {"B" "` + "```\\n# c\\n```" + `"}]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	property.Check(t, func(t *rapid.T) {
		text, size := rapid.StringOf(rapid.RuneFrom([]rune("ab世. \n"))).Draw(t, "text"), rapid.IntRange(4, 30).Draw(t, "size")
		var joined string
		for _, p := range Split(text, size) {
			if joined += p.Text; len(p.Text) > size || !strings.Contains(text, p.Text) || p.Text != strings.ToValidUTF8(p.Text, "") {
				t.Fatalf("the passage %q", p.Text)
			}
		}
		if squeeze := strings.NewReplacer(" ", "", "\n", "").Replace; squeeze(joined) != squeeze(text) {
			t.Fatalf("text was lost: %q", joined)
		}
	})
}
