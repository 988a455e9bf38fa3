package python

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
)

var collections = extract.Collections{
	Pick: strings.Fields("get pop"),
	Keep: strings.Fields("values copy"),
}
