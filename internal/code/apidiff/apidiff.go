// Package apidiff says what changed in a package's public API between two
// versions, and finds the changelog entries between them.
//
// Each language's checker lists the API as entries whose forms hold only what a
// user can depend on, so the comparison here knows no language.
package apidiff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/query"
	"github.com/searchdocs/searchdocs/internal/source/files/tree"
)

// Source is one version of a package.
type Source struct {
	Metadata searchdocs.Metadata
	Tree     *tree.Tree
	AST      *query.Engine
}

// Report is the difference between two versions. Each list has its breaking
// changes first. The members of what was added or removed whole are left out.
type Report struct {
	Old       searchdocs.Metadata `json:"old"`
	New       searchdocs.Metadata `json:"new"`
	Added     []Change            `json:"added"`
	Removed   []Change            `json:"removed"`
	Changed   []Change            `json:"changed"`
	Changelog []Release           `json:"changelog"`
	Warnings  []string            `json:"warnings"`

	// uncompared says that a version has no API, so that finding no change proves nothing.
	uncompared bool
}

// Change is one name that differs. A member is named Type.member.
type Change = searchdocs.Change

// Span is a run of lines in one version.
type Span = searchdocs.Span

// Diff compares two versions. Every error is a [*searchdocs.Error].
func Diff(ctx context.Context, before, after Source) (*Report, error) {
	var apis [2][]model.APIEntry
	group, groupCtx := errgroup.WithContext(ctx)
	for i, source := range []Source{before, after} {
		group.Go(func() (err error) {
			apis[i], err = source.AST.API(groupCtx, source.packageDir())
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	report := compare(apis[0], apis[1])
	report.Old, report.New = before.Metadata, after.Metadata
	for i, source := range []Source{before, after} {
		if len(apis[i]) == 0 {
			// Against nothing, every name would seem to have been added or removed.
			report.Added, report.Removed, report.uncompared = []Change{}, []Change{}, true
			report.Warnings = append(report.Warnings, "No public API was found in "+source.Metadata.Label()+", so none was compared.")
		}
	}
	var err error
	if report.Changelog, err = changelog(ctx, before.Metadata, after); err != nil {
		return nil, searchdocs.AsError(err, searchdocs.TypeAST)
	}
	return report, nil
}

// packageDir returns the package's own folder, in a source that is a repository.
func (s Source) packageDir() string {
	for _, dir := range s.Metadata.SearchPaths {
		if info, err := s.Tree.Stat(dir); err == nil && info.IsDir() && s.Metadata.Origin == searchdocs.OriginGit {
			if clean, err := s.Tree.Clean(dir); err == nil {
				return clean
			}
		}
	}
	return "."
}

// sortChanges puts first what a reader most needs: breaking changes, then
// declarations before their members, and what runs before mere types.
func sortChanges(changes []Change) {
	last := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	isType := func(c Change) bool { return c.Kind == "type" || c.Kind == "interface" || c.Kind == "field" }
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(last(!a.Breaking)-last(!b.Breaking), last(a.Inherited)-last(b.Inherited), last(isType(a))-last(isType(b)),
			strings.Count(a.Name, ".")-strings.Count(b.Name, "."), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name))
	})
}
