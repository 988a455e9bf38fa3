package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/limit"
)

// decide picks the mention that the question is about.
func (r *reader) decide(mentions []*mention) Reading {
	ranked := r.rankSubjects(mentions)
	if r.Current != nil && (len(ranked) == 0 || r.staysOnCurrent(ranked[0])) {
		return r.settle(&mention{first: -1, last: -1, packages: []Known{*r.Current}}, mentions)
	}
	if len(ranked) == 0 || ranked[0].former && ranked[0].wish.version == "" {
		return r.askWhich(mentions)
	}
	best := ranked[0]
	if len(best.typos) > 0 {
		return r.askTypo(best, mentions)
	}
	if tied := r.tiedWith(best, ranked[1:]); len(tied) > 0 {
		return r.askBetween(append([]*mention{best}, tied...))
	}
	return r.settle(best, mentions)
}

// rankSubjects returns the credible mentions, one for each package, the likeliest subject first.
func (r *reader) rankSubjects(mentions []*mention) []*mention {
	credible := slices.DeleteFunc(slices.Clone(mentions), func(m *mention) bool { return !m.credible() })
	prominence := map[*mention]int{}
	for _, m := range credible {
		prominence[m] = r.prominence(m)
	}
	slices.SortStableFunc(credible, func(a, b *mention) int { return prominence[b] - prominence[a] })
	var ranked []*mention
	for _, m := range credible {
		if i := slices.IndexFunc(ranked, m.isSame); i >= 0 {
			ranked[i].absorb(m)
		} else if len(ranked) < maxCandidates {
			ranked = append(ranked, m)
		}
	}
	return ranked
}

func (m *mention) isSame(other *mention) bool {
	repositoryOf := func(a, b *mention) bool {
		return a.url != "" && strings.Contains(strings.TrimSuffix(strings.ToLower(a.url), ".git")+"/", "/"+b.name+"/")
	}
	return m.name == other.name || slices.ContainsFunc(m.packages, other.could) || repositoryOf(m, other) || repositoryOf(other, m)
}

// absorb takes from another mention of the same package what this one does not say.
func (m *mention) absorb(other *mention) {
	m.url, m.ecosystem = cmp.Or(m.url, other.url), cmp.Or(m.ecosystem, other.ecosystem)
	if len(m.packages) == 0 || other.spelled && !m.spelled && len(other.packages) > 0 {
		m.packages, m.spelled = other.packages, other.spelled
	}
	if m.wish.version == "" && !other.former {
		m.wish = other.wish
	}
}

// prominence is the evidence that a credible mention is the subject, and not
// the setting, a tool on the side or a point of comparison.
func (r *reader) prominence(m *mention) int {
	s := r.words
	lead := s.before(m.start())
	if lead == "the" {
		lead = s.before(m.start() - 1)
	}
	wished := m.wish.version != ""
	isTechnology := technology.has(m.name) && !m.marked && !m.spelled
	return sum(
		when(wished, enough),
		when(r.opens(m), enough),
		when(place.has(lead), fair+slight),
		when(means.has(lead) || oneOf(lead, "does", "do", "of", "to"), fair),
		when(m.marked || s[m.last].possessive || m.url != "", fair),
		when(r.Current != nil && m.could(*r.Current), slight),
		when(r.isHost(m) && !r.opens(m), -2*enough),
		when(r.isHost(m) && r.opens(m) && !wished, -fair-slight-when(!isOrdinary(s.after(m.last)), fair)),
		when(isTechnology, -3*enough),
		when(r.isSetting(m), -2*enough),
		when(m.unknown && !m.spelled && !m.marked, -enough-slight),
		when(m.credit == enough && !m.unknown && !wished, -slight),
		when(s[m.first].pasted && !place.has(lead), -enough),
		when(m.former, -5*enough),
	)
}

func (r *reader) isHost(m *mention) bool {
	return len(m.packages) > 0 && host.has(m.packages[0].Name)
}

// isSetting reports whether the mention says where the user works: "in a Next.js 15 app", "I'm on React 18".
func (r *reader) isSetting(m *mention) bool {
	s := r.words
	return setting.has(s.after(m.end())) && !r.opens(m) || s.before(m.first) == "on" && s.saysInUse(m.first)
}

// staysOnCurrent reports whether a follow-up names another package only in passing.
func (r *reader) staysOnCurrent(m *mention) bool {
	if m.could(*r.Current) {
		return false // and it is settled as itself, with its wish
	}
	lead := r.words.before(m.start())
	refersBack := r.words.contains(func(word string) bool { return oneOf(word, "it", "its", "this", "that", "them") })
	unremarked := m.wish.version == "" && !m.marked && m.url == ""
	return m.former || r.isSetting(m) || r.words[m.first].pasted ||
		oneOf(lead, "with", "inside", "from", "support", "alongside") && (refersBack || r.isHost(m)) ||
		technology.has(m.name) && !m.marked && lead != "about" ||
		m.unknown && unremarked && !place.has(lead) && lead != "about" && !r.opens(m)
}

// tiedWith returns the mentions that stand on a par with best: "zod vs yup", "zod or yup".
// The project's dependencies and the session break the tie.
func (r *reader) tiedWith(best *mention, rest []*mention) []*mention {
	s := r.words
	linked := func(a, b *mention) bool {
		link := s.at(a.end() + 1).lower
		return b.start() == a.end()+2 && (oneOf(link, "vs", "versus", "or") || link == "and" && r.isHost(a) == r.isHost(b))
	}
	var tied []*mention
	for _, m := range rest {
		if (linked(best, m) || linked(m, best)) && !technology.has(m.name) {
			tied = append(tied, m)
		}
	}
	all := append([]*mention{best}, tied...)
	for _, breaks := range []func(*mention) bool{
		func(m *mention) bool { return r.Current != nil && m.could(*r.Current) },
		func(m *mention) bool { return slices.ContainsFunc(m.packages, r.owns) },
	} {
		if kept := slices.DeleteFunc(slices.Clone(all), func(m *mention) bool { return !breaks(m) }); len(kept) == 1 {
			*best, *kept[0] = *kept[0], *best
			return nil
		}
	}
	return tied
}

// wishOf returns the wish beside m, or else one that stands alone.
func (r *reader) wishOf(m *mention, mentions []*mention) wish {
	taken := map[int]bool{}
	for _, other := range mentions {
		if other.wish.version != "" && (other.credible() || other == m) {
			for i := other.wish.first; i <= other.wish.last; i++ {
				taken[i] = true
			}
		}
	}
	loose, ok := r.words.looseWish(taken)
	since := oneOf(r.words.before(loose.first-1), "now", "upgraded", "migrated", "bumped") // "was on zod 3, now on 4"
	if ok && (m.wish.version == "" || m.former || since) {
		loose.from = cmp.Or(loose.from, m.wish.version)
		return loose
	}
	return m.wish
}

// settle makes the reading whose subject is m.
func (r *reader) settle(m *mention, mentions []*mention) Reading {
	wished := r.wishOf(m, mentions)
	reading := Reading{Question: r.question, Topic: r.topic(m, wished), Version: wished.version, URL: m.url, Sure: true}
	if wished.from != "" && r.words.contains(change.has) {
		reading.From, reading.To = wished.from, wished.version
	}
	packages := r.identify(m, wished.version)
	if len(packages) > 0 {
		reading.Package, reading.Ecosystem = packages[0].Name, packages[0].Ecosystem
		reading.FollowUp = r.Current != nil && r.Current.is(packages[0]) && m.url == ""
	}
	if len(packages) > 1 {
		// Of a name that several registries have, the catalog lists the best known first.
		// Short names for longer ones, and the user's own packages, are in no such order.
		if !oneOf(string(reading.Ecosystem), "npm", "pypi", "crates") || r.owns(packages[1]) {
			return r.unsure(fmt.Sprintf("Several packages are called %q. Which do you mean?", m.name), packages, wished)
		}
		reading.Warning = fmt.Sprintf("%q was taken to be the %s package %s; there is also %s (%s). Say which with --ecosystem.",
			m.name, reading.Ecosystem, reading.Package, packages[1].Name, packages[1].Ecosystem)
	}
	reading.Others = r.others(m, mentions)
	return reading
}

// identify returns what m may still be once all evidence is in: usually one package.
func (r *reader) identify(m *mention, version string) []Known {
	packages := r.choose(m, version)
	if len(packages) == 0 {
		return nil
	}
	best := packages[0]
	elsewhere := m.marked && m.ecosystem != "" && best.Ecosystem != "" && best.Ecosystem != m.ecosystem
	switch {
	case m.spelled:
		return packages[:1]
	case m.unknown || elsewhere: // "the debug crate" is not npm's debug
		best.Ecosystem = cmp.Or(r.Ecosystem, m.ecosystem, r.soleHint())
		if elsewhere {
			best.Name = m.name
		} else if best.Ecosystem != searchdocs.NuGet {
			best.Name = strings.ToLower(best.Name)
		}
		return []Known{best}
	}
	// The catalog lists a package's newest line first, so its others are no rivals.
	rivals := slices.DeleteFunc(slices.Clone(packages[1:]), func(k Known) bool {
		return best.Ecosystem == "" || k.Ecosystem == best.Ecosystem && (!r.owns(k) || strings.EqualFold(best.Name, m.name))
	})
	return append([]Known{atMajor(best, version)}, rivals...)
}

func (r *reader) soleHint() searchdocs.Ecosystem {
	if hints := slices.Compact(slices.Clone(r.hints)); len(hints) == 1 {
		return hints[0]
	}
	return ""
}

// others lists the further libraries that the question names.
func (r *reader) others(subject *mention, mentions []*mention) []Mention {
	var others []Mention
	seen := []*mention{subject}
	for _, m := range mentions {
		vague := technology.has(m.name) && !m.marked || m.unknown && !m.spelled && !m.marked || r.words[m.first].pasted
		if !m.credible() || vague || slices.ContainsFunc(seen, m.isSame) || len(seen) == limit.Sources {
			continue
		}
		other := Mention{Version: m.wish.version, URL: m.url}
		if packages := r.identify(m, m.wish.version); len(packages) > 0 {
			other.Package, other.Ecosystem = packages[0].Name, packages[0].Ecosystem
		}
		others, seen = append(others, other), append(seen, m)
	}
	return others
}

// topic cuts the subject's name and wish out of the question, unless nothing would be left.
func (r *reader) topic(m *mention, wished wish) string {
	var kept strings.Builder
	words := 0
	for i, w := range r.words {
		isName := m.first <= i && i <= m.last && !m.qualifies
		if isName || wished.version != "" && wished.first <= i && i <= wished.last {
			kept.WriteByte(' ')
			continue
		}
		kept.WriteString(w.gap + r.question[w.start:w.end])
		words += when(w.text != "" && !grammar.has(w.lower), 1)
	}
	if words == 0 {
		return r.question
	}
	return strings.TrimLeft(strings.Join(strings.Fields(kept.String()), " "), ":,;- ")
}
