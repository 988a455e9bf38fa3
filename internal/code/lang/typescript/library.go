package typescript

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
)

var collections = extract.Collections{
	Visit: strings.Fields("forEach map flatMap filter find findIndex findLast some every sort"),
	Pick:  strings.Fields("get at pop shift find findLast"),
	Keep:  strings.Fields("filter slice sort reverse concat values"),
}
