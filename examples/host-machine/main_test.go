package main

import (
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs/examples/internal/fixture"
	"github.com/searchdocs/searchdocs/research/researchtest"
)

func TestATicketWaitsForItsReporter(t *testing.T) {
	ticket := newTicket(researchtest.NewMachine(t, fixture.Options(t)))
	if err := ticket.FireCtx(t.Context(), submit, "How many times does it ring?"); err != nil || ticket.MustState() != waiting {
		t.Fatalf("%v in %v: %s", err, ticket.MustState(), ticket.response)
	}
	if err := ticket.FireCtx(t.Context(), reply, "doorbell"); err != nil || ticket.MustState() != answered || !strings.Contains(ticket.response, fixture.Citation) {
		t.Errorf("%v in %v: %s", err, ticket.MustState(), ticket.response)
	}
}
