package nuget

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/disk"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/ecosystem/dep"
)

var conditionToken = text.Pattern(`'(?:\$\((?:[^()]|\([^()]*\))*\)|[^'])*'|[$@%]\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[=!<>]=|[\w.-]+|\S`)

// condition is an MSBuild condition, part way through being read.
type condition struct {
	*evaluation
	file   string
	tokens []string
}

// holds decides a condition. What it cannot read, or depends on the build, is Maybe.
func (e *evaluation) holds(source, file string) dep.Truth {
	const longest = 500
	c := &condition{e, file, conditionToken().FindAllString(source, longest)}
	if len(c.tokens) == 0 {
		return dep.Yes
	}
	if whole, outcome := len(c.tokens) < longest, c.either(); whole && len(c.tokens) == 0 {
		return outcome
	}
	return dep.Maybe
}

func (c *condition) next() string {
	if len(c.tokens) == 0 {
		return ""
	}
	token := c.tokens[0]
	c.tokens = c.tokens[1:]
	return token
}

func (c *condition) take(token string) bool {
	return len(c.tokens) > 0 && strings.EqualFold(c.tokens[0], token) && c.next() != ""
}

func (c *condition) either() dep.Truth {
	outcome := c.both()
	for c.take("or") {
		outcome = max(outcome, c.both())
	}
	return outcome
}

func (c *condition) both() dep.Truth {
	outcome := c.term()
	for c.take("and") {
		outcome = min(outcome, c.term())
	}
	return outcome
}

func (c *condition) term() dep.Truth {
	switch {
	case c.take("!"):
		return c.term().Not()
	case c.take("("):
		defer c.take(")")
		return c.either()
	case c.take("Exists") && c.take("("):
		defer c.take(")")
		return c.exists(strings.Trim(c.next(), "'"))
	}
	left := c.operand()
	for _, operator := range []string{"==", "!=", "<=", ">=", "<", ">"} {
		if c.take(operator) {
			return compare(left, operator, c.operand())
		}
	}
	return compare(left, "==", value{"true", true})
}

func (c *condition) operand() value {
	token := c.next()
	v := c.expand(strings.Trim(token, "'"), c.file)
	v.known = v.known && token != "" && !strings.Contains(v.text, "(")
	return v
}

func compare(a value, operator string, b value) dep.Truth {
	if !a.known || !b.known || operator != "==" && operator != "!=" {
		return dep.Maybe
	}
	// Booleans have several spellings, and numbers compare by value.
	plain := func(s string) string {
		if number, err := strconv.ParseFloat(s, 64); err == nil {
			return fmt.Sprint(number)
		}
		s = strings.ToLower(s)
		return cmp.Or(map[string]string{"on": "true", "yes": "true", "off": "false", "no": "false"}[s], s)
	}
	return dep.TruthOf((plain(a.text) == plain(b.text)) == (operator == "=="))
}

func (c *condition) exists(spelled string) dep.Truth {
	file := c.locate(spelled, c.file, c.property("MSBuildProjectDirectory"))
	if file == "" || c.getenv == nil {
		return dep.Maybe
	}
	return dep.TruthOf(disk.Exists(filepath.FromSlash(file)))
}
