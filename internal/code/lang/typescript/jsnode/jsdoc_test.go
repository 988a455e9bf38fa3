package jsnode

import (
	"fmt"
	"testing"
)

const doc = "Mails a@b.\n@param {{a: {b: 1}}} deep what it is\n@param {string=} [name=x]\n@param plain\n@parameter {No} no\n@return {T[]}\n@type {open"

func TestTags(t *testing.T) {
	const want = "[{param {a: {b: 1}} deep false} {param string name true} {returns T[]  false}]"
	if got := fmt.Sprint(Tags(doc)); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzTags(f *testing.F) {
	f.Add(doc)
	f.Fuzz(func(t *testing.T, doc string) {
		for _, tag := range Tags(doc) {
			if FindTag(doc, tag.Kind, tag.Name).Kind != tag.Kind {
				t.Errorf("%+v cannot be found again", tag)
			}
		}
	})
}
