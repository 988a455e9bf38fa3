package rust

import (
	"strings"

	"github.com/searchdocs/searchdocs/internal/code/extract"
)

var collections = extract.Collections{
	Visit: strings.Fields("for_each map filter find filter_map flat_map any all position retain"),
	Pick:  strings.Fields("get get_mut pop find first last next remove peek"),
	Keep:  strings.Fields("filter values iter iter_mut into_iter rev cloned drain"),
}
