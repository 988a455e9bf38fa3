package langchain_test

import (
	"fmt"
	"strings"

	"github.com/searchdocs/searchdocs/research/langchain"
)

func ExampleTools() {
	for _, tool := range langchain.Tools("file_read") {
		fmt.Println(tool.Name(), strings.Contains(tool.Description(), `"startLine"`))
	}
	// Output: file_read true
}
