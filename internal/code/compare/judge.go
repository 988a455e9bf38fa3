package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

// outcome is how the linker's answer stands to the oracle's.
type outcome int

const (
	same outcome = iota
	another
	unknown
	missing
	outcomes
)

func (o outcome) String() string { return [...]string{"same", "another", "unknown", "missing"}[o] }

// The groups of uses, by where the oracle finds the declaration.
const (
	inDependencies = "dependencies"
	inProject      = "project"
	inStandard     = "standard library"
)

const unnoticed = "the use was not noticed"

type verdict struct {
	reference
	group   string
	outcome outcome
	// detail is the linker's declaration, or its reason for having none.
	detail string
}

// judge holds the linker to each reference. Those of one file must be together.
func judge(ctx context.Context, project *model.Source, linker model.Linker, references []reference) ([]verdict, error) {
	verdicts := make([]verdict, len(references))
	var uses map[place][]model.Use
	for i, r := range references {
		if file := r.At.File; i == 0 || file != references[i-1].At.File {
			all, err := linker.Uses(ctx, file, nil)
			if err != nil {
				return nil, err
			}
			uses = map[place][]model.Use{}
			for _, use := range all {
				at := place{file, use.Line, use.Column}
				uses[at] = append(uses[at], use)
			}
		}
		verdicts[i] = verdict{reference: r, group: groupOf(project, r)}
		verdicts[i].outcome, verdicts[i].detail = outcomeOf(r, uses[r.At])
	}
	return verdicts, nil
}

func groupOf(project *model.Source, r reference) string {
	own := func(declaration place) bool {
		file := disk.Rel(project.Dir, declaration.File)
		return !isInstalled(file) && (project.Has(file) || len(project.Under(file)) > 0)
	}
	switch {
	case slices.ContainsFunc(r.Declarations, own):
		return inProject
	case r.Standard:
		return inStandard
	}
	return inDependencies
}

// outcomeOf judges the uses that the linker has at one place.
func outcomeOf(r reference, uses []model.Use) (outcome, string) {
	var found []place
	reason := ""
	for _, use := range uses {
		if use.Missing {
			return missing, ""
		}
		reason = cmp.Or(reason, use.Unknown)
		for _, site := range use.Sites {
			found = append(found, place{filepath.Join(site.Source.Dir, filepath.FromSlash(site.File)), site.Line, site.Column})
		}
	}
	switch {
	case slices.ContainsFunc(found, func(p place) bool { return slices.ContainsFunc(r.Declarations, p.is) }):
		return same, ""
	case len(found) > 0:
		return another, found[0].String()
	case len(uses) == 0:
		return unknown, unnoticed
	}
	return unknown, cmp.Or(reason, "no reason was given")
}

// is reports whether p is the oracle's declaration.
func (p place) is(declaration place) bool {
	if declaration.Line == 0 {
		return p.Line == 0 && (p.File == declaration.File || filepath.Dir(p.File) == declaration.File)
	}
	return p.File == declaration.File && p.Line == declaration.Line && (declaration.Column == 0 || p.Column == declaration.Column)
}
