package report

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/searchdocs/searchdocs/internal/text"
)

const (
	// A digest quotes so many passages of a library, and of any other source.
	libraryQuotes, pageQuotes = 4, 2
	quoteLines, quoteBytes    = 24, 700
	maxLearnings              = 6
	// A sentence that can stand by itself has this many words.
	minSentenceWords, maxSentenceWords = 6, 60
)

// group is a section of a digest: one library, or sources of one kind.
type group struct {
	title string
	// places are its passages, best first, and sentences the best of their sentences.
	places, sentences []finding
}

// digester arranges quotes as a draft. It adds no claim of its own.
type digester struct {
	job
	terms []string
}

// digest returns a draft that no model wrote, and the findings that it cites.
func digest(j job) (draft, []finding) {
	d := digester{j, topicTerms(j.Request.Topic)}
	if d.Findings = nil; len(j.Libraries) > 0 {
		d.terms = topicTerms(j.Aspect)
	}
	groups := d.groups()
	out := draft{Title: capitalised(text.Clip(collapse(j.Request.Topic), maxTitleBytes))}
	var titles []string
	for _, g := range groups {
		titles = append(titles, g.title)
		out.Sections = append(out.Sections, draftSection{g.title, d.body(g)})
	}
	out.Abstract = fmt.Sprintf("This is a digest of quoted passages: no model wrote it, and it draws no conclusions of its own. "+
		"It sets out what %s say on the topic, under these headings: %s.", count(len(j.Chosen), "source"), plain(strings.Join(titles, "; ")))
	n := max(minCitations, len(groups))
	best := takeTurns(groups, n+max(maxLearnings, len(groups)))
	first, rest := best[:min(n, len(best))], best[min(n, len(best)):]
	if len(rest) < minCitations {
		rest = best
	}
	out.Introduction = "The sources put the topic this way:\n"
	for _, f := range first {
		out.Introduction += "\n- " + d.line(f)
	}
	slices.SortStableFunc(rest, func(a, b finding) int { return cmp.Compare(a.Document, b.Document) })
	for _, f := range rest {
		out.Learnings = append(out.Learnings, d.line(f))
	}
	return out, d.Findings
}

// groups sorts the chosen sources' passages into sections. Those too thin to stand alone share one.
func (d *digester) groups() (groups []group) {
	join := func(title string, places ...finding) {
		at := slices.IndexFunc(groups, func(g group) bool { return g.title == title })
		if at < 0 {
			groups, at = append(groups, group{title: title}), len(groups)
		}
		groups[at].places = append(groups[at].places, places...)
	}
	for _, i := range slices.Sorted(slices.Values(d.Chosen)) {
		for p := range d.Pool[i].Passages {
			if p < pageQuotes || d.Pool[i].Kind == KindLibrary {
				join(groupOf(d.Pool[i]), finding{Document: i, Passage: p})
			}
		}
	}
	for len(groups) > 1 {
		at := slices.IndexFunc(groups, func(g group) bool { return len(g.places) < minCitations })
		if at < 0 {
			break
		}
		at = max(at, 1)
		groups[at-1] = group{title: groups[at-1].title + ", and " + uncapitalised(groups[at].title), places: append(groups[at-1].places, groups[at].places...)}
		groups = slices.Delete(groups, at, at+1)
	}
	for i := range groups {
		slices.SortStableFunc(groups[i].places, func(a, b finding) int { return d.passageOf(a).Rank - d.passageOf(b).Rank })
		groups[i].sentences = d.sentences(groups[i].places)
	}
	return groups
}

func groupOf(d document) string {
	switch {
	case d.Kind == KindLibrary:
		return d.Lane
	case d.Kind == KindProvider:
		return "What the search provider found"
	case d.Given:
		return "The given documents"
	case d.Authority >= strongAuthority:
		return "Documentation and reference works"
	}
	return "Articles and discussions"
}

// takeTurns returns up to n sentences, one from each group in turn.
func takeTurns(groups []group, n int) (taken []finding) {
	for turn := range n {
		for _, g := range groups {
			if turn < len(g.sentences) && len(taken) < n {
				taken = append(taken, g.sentences[turn])
			}
		}
	}
	return taken
}

// cite books a finding, and returns its citation.
func (d *digester) cite(f finding) string {
	d.Findings = append(d.Findings, f)
	return fmt.Sprintf("[F%d]", len(d.Findings))
}

// line quotes a sentence, after the name of its source.
func (d *digester) line(f finding) string {
	source := d.Pool[f.Document]
	name, quote := source.Title, "“"+plain(f.Quote)+"”"
	if source.Library != nil {
		name = source.Library.Label()
	}
	if f.Claim == isCode {
		quote = codeSpan(f.Quote)
	}
	return fmt.Sprintf("**%s**: %s %s", plain(name), quote, d.cite(f))
}

func (d *digester) body(g group) string {
	var blocks []string
	shown := map[string]int{}
	for _, f := range g.places {
		source, p := d.Pool[f.Document], d.passageOf(f)
		if source.Kind != KindLibrary {
			f.Quote = d.window(paragraphs(p.Text), "\n\n", quoteBytes, func(s string) int { return len(s) })
			heading := strings.TrimSuffix(source.Title+", "+p.Heading, ", "+source.Title)
			blocks = append(blocks, fmt.Sprintf("**%s** %s", plain(strings.TrimSuffix(heading, ", ")), d.cite(f)), blockQuote(f.Quote))
			continue
		}
		f.Quote = d.window(text.Lines(p.Text), "\n", quoteLines, func(s string) int { return 1 + len(s)/200 })
		if shown[source.Lane] < libraryQuotes && p.holds(f.Quote) {
			shown[source.Lane]++
			file := strings.TrimPrefix(source.Title, source.Lane+"/")
			caption := fmt.Sprintf("%s (%s, %s) %s", plain(strings.TrimSuffix(p.Heading, ".")), codeSpan(file), p.place(f.Quote), d.cite(f))
			blocks = append(blocks, caption, codeBlock(strings.TrimPrefix(path.Ext(file), "."), f.Quote))
		}
	}
	return strings.Join(blocks, "\n\n")
}

// window returns the run of pieces, within a budget, that has most of the
// topic. It is at least one piece, and the earliest of equals.
func (d *digester) window(pieces []string, separator string, budget int, cost func(string) int) (best string) {
	weights := make([]float64, len(pieces))
	for i, piece := range pieces {
		weights[i] = relevance(piece, d.terms)
	}
	most := -1.0
	for first := range pieces {
		end, left, weight := first+1, budget-cost(pieces[first]), weights[first]
		for ; end < len(pieces) && cost(pieces[end]) <= left; end++ {
			left, weight = left-cost(pieces[end]), weight+weights[end]
		}
		if first == 0 {
			weight *= 1.5 // a passage is best read from its start
		}
		if weight > most {
			best, most = strings.Join(pieces[first:end], separator), weight
		}
	}
	return strings.Trim(best, "\n")
}

func paragraphs(s string) []string { return strings.Split(s, "\n\n") }

// isCode is the Claim of a digest's finding that is no sentence.
const isCode = "code"

// sentences returns the sentences of the places that have most of the topic, one
// from each source before any second. A place with none offers a line.
func (d *digester) sentences(places []finding) []finding {
	var all []finding
	var rivals []rival
	for _, f := range places {
		source, p := d.Pool[f.Document], d.passageOf(f)
		candidates, weight := sentencesOf(p.Text, source.Kind == KindLibrary && !isProse(source.Title)), 1.0
		if len(candidates) == 0 {
			candidates, weight, f.Claim = text.Lines(p.Text), 0.1, isCode
		}
		for _, candidate := range candidates {
			f.Quote = collapse(candidate)
			if len(f.Quote) <= quoteBytes && p.holds(f.Quote) && !slices.ContainsFunc(all, func(have finding) bool { return have.Quote == f.Quote }) {
				score := weight * (relevance(f.Quote, d.terms) + 0.01) / (1 + 0.1*float64(p.Rank))
				all, rivals = append(all, f), append(rivals, rival{lane: source.URL, score: score})
			}
		}
	}
	var best []finding
	var filler []finding
	for _, i := range choose(rivals, len(rivals)) {
		if rivals[i].score > 0.1 {
			best = append(best, all[i])
		} else {
			filler = append(filler, all[i])
		}
	}
	return append(best, filler[:min(len(filler), max(0, minCitations-len(best)))]...)
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ""}, strings.ToLower(path.Ext(file)))
}

var (
	fenced = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?ms)^\\s*```.*?(^\\s*```|\\z)") })
	// sentenceBreak ends a sentence, a paragraph, or what leads up to one in a list or a docstring.
	sentenceBreak = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)([a-z\d)` + "`" + `]{2}[.!?])\s+|\n\s*\n|^\s*([-+]|\d+\.|:\w[\w ]*:|@\w+)\s|"""|\*/`)
	})
)

// sentencesOf returns the whole sentences of a text, or of the comments in code.
func sentencesOf(s string, isCode bool) (whole []string) {
	var kept strings.Builder
	for line := range strings.Lines(fenced().ReplaceAllString(s, "\n")) {
		bare := commentMark().ReplaceAllString(line, "")
		isHeading := !isCode && strings.HasPrefix(line, "#")
		if isHeading || isCode && bare == line && strings.ContainsAny(line, "={};") {
			bare = "\n\n"
		}
		kept.WriteString(bare)
	}
	for candidate := range strings.SplitSeq(sentenceBreak().ReplaceAllString(kept.String()+"\n", "$1\x00"), "\x00") {
		words := strings.Fields(candidate)
		if len(words) < minSentenceWords || len(words) > maxSentenceWords {
			continue
		}
		if first := []rune(words[0])[0]; !unicode.IsLower(first) && (unicode.IsLetter(first) || first == '`') && strings.HasSuffix(words[len(words)-1], ".") {
			whole = append(whole, candidate)
		}
	}
	return whole
}
