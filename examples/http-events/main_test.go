package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestAsk(t *testing.T) {
	server := httptest.NewServer(ask(researchtest.NewMachine(t, fixture.Options(t))))
	defer server.Close()
	for question, want := range map[string]string{
		fixture.Question: `(?s)^event: started.*"next":"Done".*event: result\ndata: .*twice by default`,
		"":               `^event: error\ndata: .*INVALID_INPUT`,
	} {
		response, err := http.Get(server.URL + "?q=" + url.QueryEscape(question))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !regexp.MustCompile(want).Match(body) {
			t.Errorf("%q gave\n%s", question, body)
		}
	}
}
