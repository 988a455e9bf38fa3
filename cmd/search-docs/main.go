// Command search-docs answers a question about a library from its source at the
// exact version, with citations that were checked.
package main

import (
	"os"

	"github.com/searchdocs/searchdocs/internal/cli"
)

func main() { os.Exit(cli.Main()) }
