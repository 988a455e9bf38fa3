package research

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/discovery"
	"github.com/searchdocs/searchdocs/machine"
)

// PlanInput is what the Plan step reads.
type PlanInput struct {
	Request Request
	Session Session
	// Answer is the user's reply, if an earlier plan was unclear.
	Answer string

	researcher bool
}

// Plan says what a question is about. One that names neither a package nor a
// URL, and is no follow-up, is unclear: the run then asks its user. Whatever the
// request says outright wins over it.
type Plan struct {
	Package   string
	Ecosystem searchdocs.Ecosystem
	// Version is the wish, or empty if none was named.
	Version string
	// URL is a repository that the question names. It must be on an allowed host.
	URL string
	// Question is what to find out. The default is the request's query.
	Question string
	// Topic is what to search for: the question less the package's name and version.
	Topic string
	// Since is the older version, when the question is what changed from it to Version.
	Since string
	// FollowUp says that the question is about the session's latest source.
	FollowUp bool
	// Doubt is what to ask of an unclear question, and Candidates are packages to offer.
	Doubt      string
	Candidates []searchdocs.Candidate

	Warnings []string
	Usage    searchdocs.Usage

	// typed says that URL is the user's own answer, and locked is the project's
	// version of the package now.
	typed  bool
	locked string
}

type planning struct {
	job
	Answer string `json:"answer,omitempty"`
}

func (m *Machine) runPlan(ctx context.Context, in planning) (none machine.Outcome[planning], _ error) {
	request := in.Request
	plan, err := m.steps.plan(ctx, PlanInput{request, in.Session, in.Answer, in.Researcher})
	if err != nil {
		return none, err
	}
	in.Question, in.Topic, in.Since = cmp.Or(plan.Question, request.Query), plan.Topic, plan.Since
	in.Usage = in.Usage.Add(plan.Usage)
	in.warn(plan.Warnings...)

	isUnclear := plan.isUnclear(request) || plan.FollowUp && len(in.Session.Conversations) == 0
	if isUnclear && in.Researcher { // nobody is there to ask
		in.Request.Dir, request.Dir = request.ProjectDir, request.ProjectDir
	}
	switch {
	case request.Dir != "":
		pin, err := discovery.Local(request.Dir)
		in.Since = ""
		return known.With(cloning{job: in.job, Pin: pin}), err
	case isUnclear:
		return unclear.With(plan.ask(in.job)), nil
	}
	want := plan.want(request, in.Answer != "")
	if outcome, continues := in.continueWith(plan, want); continues {
		return outcome, nil
	}
	return planned.With(discovering{in.job, want}), nil
}

func (p Plan) isUnclear(request Request) bool {
	return !request.namesSource() && p.Package == "" && p.URL == "" && !p.FollowUp
}

func (p Plan) ask(j job) waiting {
	prompt := cmp.Or(p.Doubt, "Which package is the question about?")
	return waiting{job: j, Prompt: prompt, Candidates: p.Candidates, Asked: time.Now().UTC()}
}

// want joins the plan with the request, which wins unless the user has since
// answered a question about it.
func (p Plan) want(r Request, isAnswer bool) discovery.Want {
	want := discovery.Want{
		Package: cmp.Or(r.Package, p.Package), Ecosystem: cmp.Or(r.Ecosystem, p.Ecosystem), Version: cmp.Or(r.Version, p.Version),
		URL: cmp.Or(r.URL, p.URL), Ref: r.Ref, SearchPaths: r.SearchPaths, ProjectDir: r.ProjectDir, Source: r.Source,
		Untrusted: r.Untrusted || r.URL == "" && p.URL != "" && !p.typed,
	}
	if isAnswer && p.Package != "" {
		want.Package, want.Ecosystem = p.Package, cmp.Or(p.Ecosystem, r.Ecosystem)
	}
	return want
}

// continueWith takes up one of the session's conversations, if the question is
// about its package: at its pin, or at another version.
func (in planning) continueWith(plan Plan, want discovery.Want) (_ machine.Outcome[planning], continues bool) {
	about := slices.Clone(in.Session.Conversations)
	if plan.FollowUp && !in.Request.namesSource() {
		latest := about[0]
		if latest.Location.Package == "" && latest.Location.URL == "" { // a local folder
			if want.Version != "" {
				in.warn("The session's source is a local folder, which has no other versions.")
			}
			in.Since = ""
			return known.With(cloning{job: in.job, Pin: latest.Pins[0]}), true
		}
		want.Package, want.Ecosystem, want.URL = latest.Location.Package, latest.Location.Ecosystem, latest.Location.URL
		want.SearchPaths = slices.Clone(latest.Location.SearchPaths)
	}
	about = slices.DeleteFunc(about, func(c Conversation) bool { return !c.isOf(want) })
	for _, c := range about {
		if c.serves(want, plan.locked) && in.Since == "" {
			in.Location = c.Location
			next := cloning{job: in.job, Pin: c.Pins[0]}
			if len(c.Pins) > 1 {
				next.Docs = &c.Pins[1]
			}
			return known.With(next), true
		}
	}
	if len(about) == 0 || want.Version == "" && want.Ref == "" && !plan.FollowUp {
		return machine.Outcome[planning]{}, false
	}
	in.Location = atVersion(about[0].Location, want.Version)
	in.Location.Ref, in.Location.Source = want.Ref, want.Source
	in.Location.Locked = cmp.Or(plan.locked, in.Location.Locked)
	return repinned.With(resolving{in.job, in.Location}), true
}

// atVersion returns the same package's location for another wish.
func atVersion(l discovery.Location, wish string) discovery.Location {
	l.Version, l.Ref, l.Settled, l.SettledFrom = wish, "", "", ""
	l.Failed, l.Thin, l.Warnings = nil, nil, nil
	return l
}
