package gitwire

import (
	"bufio"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	tagPrefix    = "refs/tags/"
	branchPrefix = "refs/heads/"
	// maxRefName keeps a name within one packet; file systems allow less.
	maxRefName = 1024
	// minAbbreviation is the shortest start of a hash that is taken for one.
	minAbbreviation = 7
)

// Refs maps the names of tags and branches to commits. Annotated tags are peeled.
type Refs struct {
	Tags, Branches map[string]string
	// Head is the commit of the remote's HEAD, and Default the branch that it names.
	Head, Default string
}

func newRefs() Refs { return Refs{Tags: map[string]string{}, Branches: map[string]string{}} }

// Find returns the commit of a name. As in git, a tag beats a branch.
func (r Refs) Find(name string) (commit string, isTag bool) {
	if name == "HEAD" {
		return r.Head, false
	}
	if branch, ok := strings.CutPrefix(name, branchPrefix); ok {
		return r.Branches[branch], false
	}
	if commit := r.Tags[strings.TrimPrefix(name, tagPrefix)]; commit != "" {
		return commit, true
	}
	return r.Branches[name], false
}

// add reads "HASH NAME [ATTRIBUTE...]", as either protocol version sends it.
func (r *Refs) add(line string) {
	fields := strings.Fields(line)
	if len(fields) < 2 || !plumbing.IsHash(fields[0]) || !sendable(fields[1]) {
		return
	}
	commit, name := fields[0], strings.TrimSuffix(fields[1], "^{}") // the peeled line comes second
	for _, attribute := range fields[2:] {
		if peeled, ok := strings.CutPrefix(attribute, "peeled:"); ok && plumbing.IsHash(peeled) {
			commit = peeled
		} else if branch, ok := strings.CutPrefix(attribute, "symref-target:"+branchPrefix); ok && name == "HEAD" {
			r.Default = branch
		}
	}
	if tag, ok := strings.CutPrefix(name, tagPrefix); ok {
		r.Tags[tag] = commit
	} else if branch, ok := strings.CutPrefix(name, branchPrefix); ok {
		r.Branches[branch] = commit
	} else if name == "HEAD" {
		r.Head = commit
	}
}

func sendable(name string) bool {
	return len(name) <= maxRefName && !strings.ContainsFunc(name, unicode.IsControl)
}

// Refs lists HEAD, and the tags and branches whose names start with prefix. A
// server that cannot select lists them all.
func (r *Remote) Refs(ctx context.Context, prefix string) (Refs, error) {
	if err := r.connect(ctx); err != nil {
		return Refs{}, err
	}
	if !r.server.v2 {
		return r.server.refs, nil
	}
	request := command("ls-refs")
	request.line("peel")
	request.line("symrefs")
	request.line("ref-prefix HEAD")
	if prefix = strings.TrimPrefix(strings.TrimPrefix(prefix, tagPrefix), branchPrefix); sendable(prefix) {
		request.line("ref-prefix", tagPrefix+prefix)
		request.line("ref-prefix", branchPrefix+prefix)
	}
	request.WriteString(flushPacket)
	refs := newRefs()
	err := r.send(ctx, r.listTimeout(), request.Bytes(), func(reply io.Reader) error {
		lines, err := readSection(bufio.NewReader(reply))
		for _, line := range lines {
			refs.add(line)
		}
		return err
	})
	return refs, err
}

// LooksLikeCommit reports whether s could be a hash, or the start of one.
func LooksLikeCommit(s string) bool {
	return len(s) >= minAbbreviation && len(s) <= 2*len(hash{}) && strings.Trim(s, "0123456789abcdefABCDEF") == ""
}

// Expand returns the commits whose hashes start with short. The protocol knows
// only whole hashes, so unless a ref points there it fetches the history,
// without trees.
func (r *Remote) Expand(ctx context.Context, short string) ([]string, error) {
	short = strings.ToLower(short)
	refs, err := r.Refs(ctx, "")
	if err != nil {
		return nil, err
	}
	tips := slices.AppendSeq(slices.Collect(maps.Values(refs.Branches)), maps.Values(refs.Tags))
	slices.Sort(tips)
	tips = slices.Compact(tips)
	if i, _ := slices.BinarySearch(tips, short); i < len(tips) && strings.HasPrefix(tips[i], short) {
		return tips[i : i+1], nil
	}
	var history fetchRequest
	for _, tip := range tips {
		history.wants = append(history.wants, plumbing.NewHash(tip))
	}
	if r.server.can("filter") {
		history.filter = "tree:0"
	}
	if err := r.fetch(ctx, history); err != nil {
		return nil, err
	}
	var found []string
	for name, object := range r.objects.byHash {
		if object.kind == plumbing.CommitObject && strings.HasPrefix(name.String(), short) {
			found = append(found, name.String())
		}
	}
	slices.Sort(found)
	return found, nil
}
