package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/model"
)

const (
	unknownReceiver = "the receiver's type is not known"
	guardedUse      = "the code allows for its absence"
)

// unread says why a foreign name has no declaration.
func (d Decl) unread() string {
	if d.Package == model.UnknownImport {
		return d.Name + " was not found"
	}
	return cmp.Or(d.Reason, "it comes from "+d.Package+", which was not read")
}

// MemberOf resolves a member of a module, a type or a variable, inherited ones too.
func (r *Resolver) MemberOf(owner model.Symbol, name string) (resolution model.Resolution) {
	d := r.declOf(owner)
	if d.File == nil {
		return model.Resolution{Import: d.Package, Unknown: d.unread()}
	}
	q := r.Ask(d.File)
	found := q.Member(ValueOf(d), name, WantAny)
	if !found.Known() {
		return q.absence(ValueOf(d), name)
	}
	for _, target := range q.targets(found) {
		if target.File == nil {
			return model.Resolution{Import: target.Package, Unknown: target.unread()}
		}
		resolution.Sites = append(resolution.Sites, target.site())
	}
	if !resolution.Found() {
		resolution.Unknown = "it is a namespace"
	}
	return resolution
}

// absenceAt explains why the member at a use was not found. The type of a value is
// only inferred, and at run time it may be a subtype or have been replaced.
func (q *Query) absenceAt(ref model.Ref, receiver Value) model.Resolution {
	owners := q.owners(receiver)
	if len(owners) == 0 {
		return model.Resolution{Unknown: unknownReceiver}
	}
	resolution := model.Resolution{Owner: owners[0].site()}
	isNamed := !receiver.Instance && receiver.Param == "" && !strings.ContainsAny(string(ref.Receiver), "({[<") &&
		len(receiver.Decls) > 0 && receiver.Decls[0].hasMembers()
	switch {
	case ref.Flags.Has(model.Stored):
		resolution.Unknown = "the use assigns it"
	case ref.Flags.Has(model.Guarded):
		resolution.Unknown = guardedUse
	case !isNamed && (q.rules.IsSure == nil || !q.rules.IsSure(q, ref)):
		resolution.Unknown = "the receiver may be of another type than " + resolution.Owner.Word()
	default:
		return q.absence(receiver, ref.Name)
	}
	return resolution
}

// owners returns the modules or types that a receiver may be, or none if one of them is not known.
func (q *Query) owners(receiver Value) (owners []Decl) {
	for _, v := range q.Follow(receiver, func(v Value) Value {
		if v.Depth == 0 && len(v.Decls) > 0 && len(v.Spaces) == 0 && v.Decls[0].hasMembers() {
			return v
		}
		return Value{}
	}).Alternatives() {
		if len(v.Decls) == 0 {
			return nil
		}
		owners = append(owners, v.Decls...)
	}
	return owners
}

// hasMembers reports whether d is a module or a type, and not a name for one or a value.
func (d Decl) hasMembers() bool {
	s := d.Declaration()
	return d.File != nil && (s == nil || s.Kind == model.Module || s.Kind.IsType() && s.Kind != model.Type)
}

// absence proves that receiver has no member of that name, or says why it cannot.
func (q *Query) absence(receiver Value, name string) model.Resolution {
	owners := q.owners(receiver)
	if len(owners) == 0 {
		return model.Resolution{Unknown: unknownReceiver}
	}
	resolution := model.Resolution{Owner: owners[0].site()}
	lineage := slices.Clone(owners)
	for i := 0; i < len(lineage) && resolution.Unknown == ""; i++ {
		if i == MaxDecls {
			resolution.Unknown = "it has too many parents"
		} else {
			resolution.Unknown = q.doubt(lineage[i], name)
		}
		lineage = text.AppendDistinct(lineage, q.Inherited(lineage[i:i+1])...)
	}
	if q.isCut {
		resolution.Unknown = cmp.Or(resolution.Unknown, "a chain of names was too long to follow")
	}
	resolution.Missing = resolution.Unknown == "" && q.ctx.Err() == nil
	return resolution
}

func (q *Query) doubt(d Decl, name string) string {
	switch {
	case d.File == nil && q.rules.AddsNothing != nil && q.rules.AddsNothing(d):
		return ""
	case d.File == nil:
		return "it may be inherited from " + cmp.Or(d.Name, d.Package) + ", which was not read"
	case !d.hasMembers():
		return "it may be inherited from " + d.Declaration().Name + ", whose members are not known"
	case q.rules.Doubt == nil:
		return "its declaration was not found"
	}
	for _, part := range slices.Concat(q.Parts(d), q.Impls(d)) {
		if part.File.HasErrors {
			return "part of " + part.File.Path + " could not be parsed"
		}
	}
	return q.rules.Doubt(q.At(d), d, name)
}
