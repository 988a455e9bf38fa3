package web

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/httpcall"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
)

// Page is the main text of a document.
type Page struct {
	// URL is where it was found, after any redirects.
	URL string
	// Canonical is the address that it claims for itself, if any.
	Canonical string
	Title     string
	// Language is the tag that it declares, if any.
	Language string
	// Text has blank lines between its paragraphs, and Markdown's headings and fences.
	Text string
}

// Parse reads a document by its content type, or failing that by its name and
// its first bytes. It returns when ctx ends, however slow the parser is.
func Parse(ctx context.Context, raw []byte, contentType, name string) (Page, error) {
	if len(raw) > limit.PageBytes {
		return Page{}, httpcall.TooLarge()
	}
	type parsed struct {
		page Page
		err  error
	}
	done := make(chan parsed, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil { // how the PDF reader reports damage
				done <- parsed{err: unreadable("the document is damaged: %v", cause)}
			}
		}()
		page, err := parse(ctx, raw, contentType, name)
		done <- parsed{page, err}
	}()
	select {
	case got := <-done:
		return got.page, got.err
	case <-ctx.Done():
		return Page{}, httpcall.Unreachable(ctx.Err())
	}
}

func parse(ctx context.Context, raw []byte, contentType, name string) (page Page, err error) {
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if bytes.HasPrefix(raw, []byte("%PDF-")) {
		page, err = parsePDF(ctx, raw)
	} else if content, isText := decode(raw, parameters["charset"], kind, name); !isText {
		err = unreadable("it is not HTML, text or PDF")
	} else if isHTML(content, kind, name) {
		page, err = parseHTML(content)
	} else {
		page = parseText(string(content))
	}
	if page.Text = strings.TrimSpace(page.Text); err == nil && page.Text == "" {
		err = unreadable("it holds no text")
	}
	page.Title = text.Collapse(page.Title)
	return page, err
}

func isHTML(content []byte, kind, name string) bool {
	if kind != "" && kind != "application/octet-stream" {
		return strings.Contains(kind, "html")
	}
	extension := strings.ToLower(path.Ext(name))
	return strings.Contains(extension, "htm") || !strings.HasPrefix(extension, ".m") && strings.HasPrefix(http.DetectContentType(content), "text/html")
}

// decode believes a byte order mark, then the server, then a meta element.
func decode(raw []byte, label, kind, name string) ([]byte, bool) {
	if label == "" && !utf8.Valid(raw) && isHTML(raw, kind, name) {
		_, label, _ = charset.DetermineEncoding(raw, "")
	}
	hasMark := text.IsUTF16(raw) || bytes.HasPrefix(raw, []byte("\ufeff"))
	if encoding, known := charset.Lookup(label); encoding != nil && known != "utf-8" && !hasMark {
		if decoded, err := encoding.NewDecoder().Bytes(raw); err == nil {
			raw = decoded
		}
	}
	return text.Decode(raw)
}

// parseText reads Markdown or plain text, less any front matter.
func parseText(content string) Page {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	var page Page
	if rest, opens := strings.CutPrefix(content, "---\n"); opens {
		if matter, body, closes := strings.Cut(rest, "\n---\n"); closes {
			_, title, _ := strings.Cut("\n"+matter, "\ntitle:")
			title, _, _ = strings.Cut(title, "\n")
			page.Title, content = strings.Trim(title, ` "'`), body
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
	page.Title, page.Text = cmp.Or(page.Title, headingOf(first)), content
	return page
}

// IsIn reports whether the page may be in a language, such as "en". A page that
// declares none is judged by its words if English is wanted, and else passes.
func (p Page) IsIn(language string) bool {
	primary := func(tag string) string {
		before, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
		return before
	}
	if p.Language != "" && primary(p.Language) != primary(language) {
		return false
	}
	return primary(language) != "en" || !isForeign(text.Clip(p.Text, 8<<10)) // templates say "en" whatever they hold
}

// isForeign reports whether another script, or the commonest words of other
// languages, outnumber those of English. Code has neither, and so passes.
func isForeign(sample string) bool {
	const english = " the and of to is that with for this are it be "
	const others = " der das und ist nicht mit ein eine les des est une pour dans que el los las una para por con il che di não uma het een och jest się "
	var latin, otherScript, lead int
	for word := range strings.FieldsFuncSeq(strings.ToLower(sample), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if first, _ := utf8.DecodeRuneInString(word); !unicode.Is(unicode.Latin, first) {
			otherScript += len(word)
			continue
		}
		latin += len(word)
		if strings.Contains(english, " "+word+" ") {
			lead--
		} else if strings.Contains(others, " "+word+" ") {
			lead++
		}
	}
	return otherScript > latin || lead > 2
}

func unreadable(format string, args ...any) error {
	return searchdocs.Errorf(searchdocs.TypeSearch, searchdocs.CodeNoResults, format, args...).WithHint("Give the document as HTML, Markdown, text, or a PDF that holds text.")
}
