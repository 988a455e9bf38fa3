package document

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// maxHeadingLevel bounds a heading path; reStructuredText sets no bound of its own.
const maxHeadingLevel = 12

type heading struct {
	title       string
	level, line int
}

func walkMarkdown(_ context.Context, b *extract.Builder) {
	lines := text.Lines(b.Text)
	title, body := frontMatter(lines)
	var headings []heading
	var fence text.Fence
	inComment, paragraph := false, 0 // paragraph counts the lines of text so far
	for i := body; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		indented := extract.HasAnyPrefix(lines[i], "    ", "\t")
		before := paragraph
		paragraph = 0
		switch h := markedHeading(line); {
		case inComment:
			inComment = !strings.Contains(line, "-->")
		case fence.Scan(line) || fence.IsOpen() || line == "":
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			inComment = true
		case h.level > 0 && !indented:
			headings = append(headings, heading{h.title, h.level, i + 1})
		case before == 1 && !indented && strings.Trim(line, "=") == "":
			headings = append(headings, heading{strings.TrimSpace(lines[i-1]), 1, i})
		case before == 1 && !indented && len(line) > 1 && strings.Trim(line, "-") == "":
			headings = append(headings, heading{strings.TrimSpace(lines[i-1]), 2, i})
		case indented || extract.HasAnyPrefix(line, "- ", "* ", "+ ", ">", "|", "<"):
			paragraph = 2 // cannot be underlined
		default:
			paragraph = before + 1
		}
	}
	if title != "" && !slices.ContainsFunc(headings, func(h heading) bool { return h.level == 1 }) {
		headings = slices.Insert(headings, 0, heading{title, 1, 1})
	}
	b.File.Sections = sections(headings, lines)
}

// frontMatter returns the title in a leading YAML block, and the index of the line after it.
func frontMatter(lines []string) (title string, end int) {
	if len(lines) == 0 || strings.TrimSpace(lines[0]) != "---" {
		return "", 0
	}
	for i, line := range lines[1:] {
		if strings.TrimSpace(line) == "---" {
			return title, i + 2
		}
		if value, ok := strings.CutPrefix(line, "title:"); ok {
			title = strings.Trim(value, " \t\"'")
		}
	}
	return "", 0
}

// markedHeading reads "## Title" and "<h2>Title</h2>".
func markedHeading(line string) heading {
	if len(line) > 3 && line[:2] == "<h" && '1' <= line[2] && line[2] <= '6' && strings.Contains(line, "</h") {
		return heading{title: line, level: int(line[2] - '0')}
	}
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	if level > 6 || !extract.HasAnyPrefix(title, " ", "\t") {
		return heading{}
	}
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		title = open
	}
	return heading{title: title, level: level}
}

func walkRST(_ context.Context, b *extract.Builder) {
	lines := text.Lines(b.Text)
	var headings []heading
	var styles []string // a title's level is the order in which its style first appears
	for i := 1; i < len(lines); i++ {
		rule, title := strings.TrimSpace(lines[i]), strings.TrimSpace(lines[i-1])
		if !isRule(lines[i]) || title == "" || isRule(title) || len(rule) < min(len(title), 4) {
			continue
		}
		style, line := rule[:1], i
		if i > 1 && strings.TrimSpace(lines[i-2]) == rule {
			style, line = rule[:2], i-1
		} else if extract.HasAnyPrefix(lines[i-1], " ", "\t") {
			continue
		}
		if len(headings) > 0 && line <= headings[len(headings)-1].line+1 {
			style, line = rule[:1], i // the rule above underlines the previous title
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		headings = append(headings, heading{title, min(slices.Index(styles, style)+1, maxHeadingLevel), line})
	}
	b.File.Sections = sections(headings, lines)
}

func isRule(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) > 1 && line != ".." && line != "::" && strings.ContainsAny(line[:1], "=-~^\"'`#*+:._") && strings.Trim(line, line[:1]) == ""
}

func sections(headings []heading, lines []string) []model.Section {
	var all, open []model.Section
	if len(headings) == 0 || headings[0].line > 1 {
		headings = slices.Insert(headings, 0, heading{line: 1})
	}
	for i, h := range headings {
		s := model.Section{Title: plainTitle(h.title), Level: h.level, StartLine: h.line, EndLine: len(lines)}
		if i+1 < len(headings) {
			s.EndLine = headings[i+1].line - 1
		}
		for s.EndLine >= s.StartLine && strings.TrimSpace(lines[s.EndLine-1]) == "" {
			s.EndLine--
		}
		if s.EndLine < s.StartLine {
			continue
		}
		if h.level > 0 {
			s.Release = releaseIn(s.Title)
			// Changelogs put a patch release one level below the minor one before it.
			open = slices.DeleteFunc(open, func(o model.Section) bool { return o.Level >= h.level || s.Release != "" && o.Release != "" })
			if len(open) > 0 {
				parent := open[len(open)-1]
				if s.Path = slices.Clone(parent.Path); s.Release == "" {
					s.Release = parent.Release
				}
			}
			s.Path = append(s.Path, s.Title)
			open = append(open, s)
		}
		all = append(all, s)
	}
	return all
}

var (
	// titleMarkup matches images, links (keeping their text), HTML tags and {#anchors}.
	titleMarkup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[?!\[[^\]]*\][(\[][^)\]]*[)\]](?:\][(\[][^)\]]*[)\]])?|\[([^\]]*)\]\([^)]*\)|</?(?:h\d|a|img|br|b|i|em|code|sup|small|span|div)\b[^>]*>|\{(?:#|/\*)[^}]*\}|\*\*|` + "`")
	})
	// releaseHeading matches a version that opens a title, after one word at most,
	// and is followed by nothing, punctuation, a date or a word such as "released".
	releaseHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(?:\d{4}-\d\d-\d\d\W+)?(?:(?:version|release|changes in)\W+v?|v|\S+@|\S+ v|([\w.@/-]+ )?)` +
			`(\d+\.\d+(\.\d+)*(?:-?(?:alpha|beta|rc|next|canary|pre|dev|a|b)[\w.]*)?)(?:$|\]|\s*[(/:,–—-]|\s+(?:\d|\[|release))`)
	})
)

func plainTitle(title string) string {
	title = text.Clip(title, extract.MaxSignatureBytes)
	if strings.ContainsAny(title, "[<{*`") {
		title = titleMarkup().ReplaceAllString(title, "$1")
	}
	return text.Collapse(title)
}

func releaseIn(title string) string {
	if !strings.Contains(title, ".") {
		return ""
	}
	match := releaseHeading().FindStringSubmatch(title)
	if match == nil || match[1] != "" && match[3] == "" { // "Python 3.9" is no release
		return ""
	}
	return match[2]
}
