package python

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/searchdocs/searchdocs/internal/source/files/classify"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/code/extract"
	"github.com/searchdocs/searchdocs/internal/code/model"
	"github.com/searchdocs/searchdocs/internal/code/resolve"
)

// Python can add a member anywhere, so a proof reads text as well as facts. A match
// in a comment or a string only costs a proof.
var (
	dynamicModule = text.Pattern(`\b(globals|vars)\(\)|\bsys\.modules\b|\bexec\(|__path__|declare_namespace|\bglobal\b.*__getattr__|f_globals|__dict__\.update`)
	// handedOver finds a statement that gives the module's name to a function.
	handedOver   = text.Pattern(`(?m)^([\w.]+)\([^)]*\b__(name|package|spec|file)__`)
	passedLocals = text.Pattern(`(?:(\w+)\()?\blocals\(\)`)
	dynamicClass = text.Pattern(`__getattr(ibute)?__|setattr(__)?\(|__dict__|\b(vars|locals|exec)\(|__class__\s*=[^=]|__init_subclass__|update_wrapper|\bwraps\(\w+\)\(self`)
	// setsOnOther finds setattr with a computed name, on anything but self.
	setsOnOther = text.Pattern(`\bsetattr\(\s*([\w.]+)[^,]*,\s*(?:[^"'\s]|["'][^"']*["']\s*[^,\s])`)
	metaclass   = text.Pattern(`\bmetaclass\s*=\s*([\w.]+)`)
)

// doubt says how a module or a class may have a member that it does not declare.
func doubt(q *resolve.Query, owner resolve.Decl, name string) string {
	if strings.Contains(name, "__") || name == "mro" {
		return "Python itself may provide it"
	}
	check := moduleDoubt
	if owner.Index != model.None {
		check = classDoubt
	}
	if reason := check(q, owner, name); reason != "" {
		return reason
	}
	if isStub(owner.File.Path) {
		if reason := codeDoubt(q, owner, name); reason != "" {
			return reason
		}
	}
	return shownElsewhere(q, owner, name)
}

// codeDoubt holds the code behind a stub to the same proof, since stubs leave things out.
func codeDoubt(q *resolve.Query, owner resolve.Decl, name string) string {
	code := twinOf(q, owner.File.Whole())
	if len(code) > 0 && owner.Index != model.None {
		code = resolve.Keep(q.Declared(code[0], owner.File.Qualified[owner.Index]), func(s *model.Declaration) bool { return s.Kind == model.Class })
	}
	if len(code) != 1 {
		return "only a stub describes " + labelOf(q, owner) + ", whose code may be compiled"
	}
	for _, d := range q.Lineage(code[0]) {
		switch {
		case addsNothing(d):
		case d.File == nil || isStub(d.File.Path) || d.File.HasErrors:
			return "the code of " + labelOf(q, owner) + " was not read whole"
		default:
			if reason := doubt(q.At(d), d, name); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func labelOf(q *resolve.Query, d resolve.Decl) string {
	if s := d.Declaration(); s != nil {
		return s.Name
	}
	return moduleName(q.At(d).Resolver, d.File)
}

func textOf(f *resolve.File) []byte { return f.Source.Read(f.Path) }

func moduleDoubt(q *resolve.Query, owner resolve.Decl, name string) string {
	if isPackage(owner.File.Path) {
		dir := path.Dir(owner.File.Path)
		if slices.ContainsFunc(q.Source().Under(dir), func(file string) bool {
			rest, ok := strings.CutPrefix(file, path.Join(dir, name))
			return ok && (rest == "" || !model.IsWordByte(rest[0]))
		}) {
			return "it may be a compiled module of " + labelOf(q, owner)
		}
		if !isInstalled(q.Source()) && (strings.HasPrefix(name, "_") || strings.Contains(name, "version") || strings.Contains(name, "_pb2")) {
			return "a build may generate it"
		}
	}
	modules := []resolve.Decl{owner}
	for i := 0; i < len(modules); i++ {
		if reason := namespaceDoubt(q, modules[i], name); reason != "" {
			return reason
		}
		for _, imp := range q.ImportsOf(modules[i], model.All) {
			star := q.Module(modules[i], imp.From)
			if len(star.Decls) == 0 || star.IsForeign() || isStub(star.Decls[0].File.Path) && len(twinOf(q, star.Decls[0])) == 0 {
				return labelOf(q, modules[i]) + " imports all of " + imp.From + ", which was not read"
			}
			if d := star.Decls[0]; d.File.HasErrors || givesToStar(q, d, name) || model.HasWord(textOf(d.File), name) {
				modules = text.AppendDistinct(modules, d)
				modules = text.AppendDistinct(modules, twinOf(q, d)...)
			}
		}
	}
	return ""
}

// namespaceDoubt looks in one module for what may bind a name at run time.
func namespaceDoubt(q *resolve.Query, module resolve.Decl, name string) string {
	content, label := textOf(module.File), labelOf(q, module)
	switch {
	case module.File.HasErrors:
		return "part of " + module.File.Path + " could not be parsed"
	case len(q.Declared(module, "__getattr__"))+len(q.ImportsOf(module, "__getattr__")) > 0:
		return label + " defines __getattr__"
	case dynamicModule().Match(content) || setsComputedNames(content) || writesLocals(module, content),
		slices.ContainsFunc(handedOver().FindAllSubmatch(content, -1), func(m [][]byte) bool { return !strings.HasSuffix(string(m[1]), "getLogger") }):
		return label + " may bind names at run time"
	case module.File != q.Home && model.HasWord(content, name), module.File == q.Home && bareNames(string(content))[name] > 0:
		return label + " mentions it"
	}
	return ""
}

func setsComputedNames(content []byte) bool {
	return slices.ContainsFunc(setsOnOther().FindAllSubmatch(content, -1), func(m [][]byte) bool { return string(m[1]) != "self" })
}

// writesLocals reports whether locals() is put to any use but being given to a
// function of the same file that only lists it.
func writesLocals(module resolve.Decl, content []byte) bool {
	return slices.ContainsFunc(passedLocals().FindAllSubmatch(content, -1), func(m [][]byte) bool {
		return !slices.ContainsFunc(module.File.Symbols, func(s model.Declaration) bool {
			if s.Name != string(m[1]) || len(s.Params) != 1 {
				return false
			}
			body, param := linesOf(content, &s), s.Params[0].Name
			return bareNames(body)[param] == 1 && !strings.Contains(body, param+".update") && !strings.Contains(body, param+".setdefault")
		})
	})
}

func linesOf(content []byte, s *model.Declaration) string {
	lines := text.Lines(string(content))
	return strings.Join(lines[min(s.StartLine-1, len(lines)):min(s.EndLine, len(lines))], "\n")
}

func classDoubt(q *resolve.Query, class resolve.Decl, name string) string {
	s, content := class.Declaration(), textOf(class.File)
	body := linesOf(content, s)
	if m := metaclass().FindStringSubmatch(body); m != nil && model.LastName(m[1]) != "ABCMeta" {
		return s.Name + " has the metaclass " + m[1]
	}
	for _, decorator := range s.Decorators {
		switch decorator = decorator.Callee().Or(decorator); standardName(q.Eval(class, decorator, resolve.WantAny)) {
		case "dataclass", "total_ordering", "final", "runtime_checkable":
		default:
			return s.Name + " has a decorator that may add members"
		}
	}
	switch {
	case len(q.Declared(class, "__getattr__"))+len(q.Declared(class, "__getattribute__")) > 0:
		return s.Name + " defines __getattr__"
	case len(q.Declared(class, "__new__")) > 0:
		return s.Name + " defines __new__, which may return any object"
	case dynamicClass().MatchString(body) || setsComputedNames(content) || strings.HasPrefix(name, "_") || hasComputedParent(s):
		return s.Name + " may gain members at run time"
	case len(q.Declared(class.Parent(), s.Name)) > 1:
		return s.Name + " is defined more than once"
	case s.Flags.Has(model.Abstract) && name == "register":
		return "Python itself may provide it"
	case model.HasWord([]byte(body), name):
		return s.Name + " mentions it"
	}
	return ""
}

// hasComputedParent reports whether a class extends the result of a call.
func hasComputedParent(s *model.Declaration) bool { return strings.Count(s.Signature, "(") > 1 }

func addsNothing(parent resolve.Decl) bool {
	name := standardName(resolve.ValueOf(parent))
	return parent.File == nil && (name == "ABC" || name == "Protocol")
}

// shownElsewhere looks for code that may put the name on its owner: in the owner's
// package, in the source that uses it, and in the packages that the using file imports.
func shownElsewhere(q *resolve.Query, owner resolve.Decl, name string) string {
	word, label := regexp.QuoteMeta(name), model.LastName(labelOf(q, owner))
	sets := `\.` + word + `\b\s*(:[^=\n]+|(,\s*[\w.]+)*\s*)=[^=]|\bas\s+[\w.]+\.` + word + `\b|attr(__)?\([^()]*["']` + word + `["']`
	shows := sets + `|["']` + word + `["']`
	if q.IsDependency() || q.Source().Package.Name != "" {
		shows += `|\.` + word + `\b`
	}
	// A class that a statement hands to a function may be given anything.
	itself := `([\w.]+\.)?` + regexp.QuoteMeta(label)
	changes := `\b(setattr|vars)\(\s*` + itself + `\s*[,)]|\b` + regexp.QuoteMeta(label) + `\.(__dict__|__bases__|__getattr(ibute)?__\s*=)`
	if owner.Index != model.None {
		changes += `|(?m:^[\w.]+(\([^()]*\))?\(([^()]*[\s,=])?` + itself + `\s*[,)])`
	}
	changing := regexp.MustCompile(changes)
	for _, source := range text.AppendDistinct([]*model.Source{owner.File.Source, q.Home.Source}, importedSources(q)...) {
		pattern := sets
		if source == owner.File.Source {
			pattern = shows
		}
		showing := regexp.MustCompile(pattern)
		for _, file := range source.Paths {
			if ext := path.Ext(file); ext != ".py" && ext != ".pyi" && ext != ".pyx" {
				continue
			}
			switch content := source.Read(file); {
			case content == nil && source == owner.File.Source && !classify.IsAuxiliary(file):
				return file + " could not be read"
			case model.HasWord(content, name) && showing.Match(content):
				return file + " shows that name, and may add it at run time"
			case model.HasWord(content, label) && matchesNear(changing, content, label):
				return file + " may change " + label + " at run time"
			}
		}
	}
	return ""
}

// matchesNear tries a pattern only on the lines with a word that it could match, each
// with the line before, which is far faster than trying all.
func matchesNear(pattern *regexp.Regexp, content []byte, word string) bool {
	var before []byte
	mayChange := func(line []byte) bool {
		isCall := len(line) > 0 && model.IsWordByte(line[0]) && bytes.IndexByte(line, '(') >= 0
		return isCall || bytes.Contains(line, []byte("setattr")) || bytes.Contains(line, []byte("vars(")) || bytes.Contains(line, []byte(".__"))
	}
	for line := range bytes.Lines(content) {
		if model.HasWord(line, word) && (mayChange(line) || mayChange(before)) && pattern.Match(slices.Concat(before, line)) {
			return true
		}
		before = line
	}
	return false
}

func importedSources(q *resolve.Query) (sources []*model.Source) {
	for _, imp := range q.Home.Imports {
		for _, p := range q.Installed(q.Home.Whole(), searchdocs.PyPI, imp.From) {
			sources = text.AppendDistinct(sources, p.Source)
		}
	}
	return sources
}

// isSure reports whether a receiver was made by calling a class, and is kept in a
// variable that is assigned once and handed to no other code, which might add to it.
func isSure(q *resolve.Query, ref model.Ref) bool {
	at, made := resolve.Decl{File: q.Home, Index: int(ref.In)}, ref.Receiver
	if !ref.Flags.Has(model.SoleReceiver) {
		if !extract.IsPath(string(made)) {
			return false
		}
		v := q.Eval(at, made, resolve.WantQualifier)
		if len(v.Decls) != 1 || v.Decls[0].File == nil || v.Decls[0].File.Source != q.Home.Source || !isSoleGlobal(q, v.Decls[0]) {
			return false
		}
		at, made = v.Decls[0], v.Decls[0].Declaration().Yields
	}
	if callee := made.Callee(); extract.IsPath(string(callee)) {
		class := q.Eval(at, callee, resolve.WantCallable)
		return isClass(class) && len(class.Decls) == 1 && class.Param == "" && !class.Instance
	}
	return false
}

func isSoleGlobal(q *resolve.Query, d resolve.Decl) bool {
	s := d.Declaration()
	if s == nil || s.Parent != model.None || s.Kind != model.Variable && s.Kind != model.Constant || s.Type != "" || s.Flags.Has(model.Reassigned) {
		return false
	}
	handedOn := regexp.MustCompile(`\.` + regexp.QuoteMeta(s.Name) + `\b[^.]`)
	bare := 0
	for _, file := range d.File.Source.Paths {
		if path.Ext(file) != ".py" {
			continue
		}
		if content := d.File.Source.Read(file); model.HasWord(content, s.Name) {
			if bare += bareNames(string(content))[s.Name]; handedOn.Match(content) {
				return false
			}
			for _, imp := range q.At(d).File(file).Imports {
				if imp.Name == s.Name && !imp.Renamed {
					bare--
				}
			}
		}
	}
	return bare == 1
}
