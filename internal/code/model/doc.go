// Package model is the vocabulary of the code layer.
//
// A [Source] is the files of a project or of one version of a package. Parsing
// a file gives its facts, a [File]: what it declares, imports, exports and uses,
// with nothing resolved, so that facts can be cached by content. A [Linker] then
// says what each [Use] refers to. Its [Resolution] is a declaration, in the same
// source or in a dependency, or a proof that the name is missing, or unknown with
// a reason. A [Checker] describes declarations, and lists a package's API.
package model
