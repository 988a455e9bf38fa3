// Ask answers the question on its command line, at the version that the project
// in the current folder uses.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/searchdocs/searchdocs/research"
)

func main() {
	if err := run(context.Background(), os.Stdout, research.Options{ProjectDir: "."}, strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, options research.Options, question string) error {
	m, err := research.NewMachine(options)
	if err != nil {
		return err
	}
	defer m.Close()
	result, err := m.Run(ctx, research.Request{Query: question})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\n\n%s\n", result.Metadata.Label(), result.Findings)
	return nil
}
