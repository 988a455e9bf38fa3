package lang

import "github.com/searchdocs/searchdocs/internal/source/files/classify"

// RoleOf tells what a file is likely for, by its path and its language's conventions.
func RoleOf(file string) classify.Role {
	if kind := Of(file); kind.Name.IsCode() {
		return classify.File(file, &kind.Language.Files)
	}
	return classify.File(file, nil)
}

// IsPeripheral reports whether a file is likely a test, an example, tooling or
// vendored. A bare name means a declaration there only if it has no other.
func IsPeripheral(file string) bool {
	role := RoleOf(file)
	return role == classify.Test || role == classify.Example || role == classify.Aside
}
