package dep

// BuildFile is a kind of file that marks a project or a workspace in a source.
type BuildFile struct {
	// Kind names its build system to users.
	Kind string
	// Names are the file's; one may start with a star.
	Names []string
	// Read reads one from its text alone. With an error it still gives what it can.
	Read func(file string, content []byte) (Layout, error)
}

// Layout is what a build file says of where its project's code is. Its paths are
// as the file writes them, relative to its folder.
type Layout struct {
	// Name is what code, or else the build, calls the project.
	Name string
	// Members are the folders, or patterns of folders, of a workspace.
	Members []string
	// Roots are the folders in which absolute imports start.
	Roots []string
	// Entries are the files that it names as ways in, a library's root first.
	Entries []string
	// Usings are the namespaces that every file of the project sees.
	Usings []string
	// LanguageVersion is the version of the language that its code is written in.
	LanguageVersion string
}
