package gitwire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
)

// The packets that carry no data.
const (
	flushPacket     = "0000"
	delimiterPacket = "0001"
)

var errNotGit = errors.New("the reply is not git's")

// advertisement is a server's first message.
type advertisement struct {
	v2 bool
	// abilities are those of fetch: "shallow", "filter" and so on.
	abilities []string
	// refs are all the refs, which only the old protocol sends here.
	refs Refs
}

func (a *advertisement) can(ability string) bool { return slices.Contains(a.abilities, ability) }

func readAdvertisement(reply io.Reader) (*advertisement, error) {
	lines, err := readSection(reply)
	if err == nil && len(lines) == 1 && strings.HasPrefix(lines[0], "# service=") {
		lines, err = readSection(reply)
	}
	if errors.Is(err, pktline.ErrInvalidPktLen) {
		return nil, errNotGit
	} else if err != nil {
		return nil, err
	}
	a := &advertisement{v2: slices.Contains(lines[:min(1, len(lines))], "version 2"), refs: newRefs()}
	for _, line := range lines {
		if a.v2 {
			a.abilities = append(a.abilities, strings.Fields(strings.TrimPrefix(line, "fetch="))...)
			continue
		}
		ref, abilities, _ := strings.Cut(line, "\x00")
		a.abilities = append(a.abilities, strings.Fields(abilities)...)
		a.refs.add(ref)
	}
	for _, ability := range a.abilities {
		if branch, ok := strings.CutPrefix(ability, "symref=HEAD:"+branchPrefix); ok {
			a.refs.Default = branch
		}
	}
	if a.can("object-format=sha256") {
		return nil, searchdocs.Errorf(searchdocs.TypeGit, searchdocs.CodeInvalidURL, "the repository uses SHA-256 object names, which cannot be read yet").
			WithHint("Clone it with git, and name the folder with --dir.")
	}
	return a, nil
}

// readSection returns the lines up to the next flush packet.
func readSection(reply io.Reader) ([]string, error) {
	var lines []string
	size := 0
	scanner := pktline.NewScanner(reply)
	for scanner.Scan() {
		if len(scanner.Bytes()) == 0 {
			return lines, nil
		}
		if size += len(scanner.Bytes()); size > limit.RefBytes || len(lines) >= limit.Refs {
			return nil, limit.Exceeded(searchdocs.TypeGit, "the list of refs", limit.Refs, "refs", "Name one with --ref.")
		}
		lines = append(lines, strings.TrimSuffix(string(scanner.Bytes()), "\n"))
	}
	if err := scanner.Err(); err != nil {
		return nil, err
	}
	return nil, io.ErrUnexpectedEOF
}

// message builds a request. Its lines must hold no line ends.
type message struct{ bytes.Buffer }

func (m *message) line(parts ...string) {
	line := strings.Join(parts, " ") + "\n"
	fmt.Fprintf(m, "%04x%s", len(flushPacket)+len(line), line)
}

// command starts a request in protocol version 2.
func command(name string) *message {
	m := &message{}
	m.line("command=" + name)
	m.WriteString(delimiterPacket)
	return m
}

// fetchRequest says which objects are wanted.
type fetchRequest struct {
	wants   []hash
	shallow bool   // without the commits' parents
	filter  string // what to leave out
}

func (f fetchRequest) encode(server *advertisement) []byte {
	m, abilities := &message{}, []string{}
	if server.v2 {
		m = command("fetch")
		m.line("ofs-delta")
		m.line("no-progress")
	} else {
		// Azure DevOps refuses a client without multi_ack.
		abilities = []string{"multi_ack_detailed", "side-band-64k", "ofs-delta", "no-progress", "shallow", "filter"}
		abilities = slices.DeleteFunc(abilities, func(a string) bool { return !server.can(a) })
	}
	for _, want := range f.wants {
		m.line(append([]string{"want", want.String()}, abilities...)...)
		abilities = nil
	}
	if f.shallow && server.can("shallow") {
		m.line("deepen 1")
	}
	if f.filter != "" {
		m.line("filter", f.filter)
	}
	if server.v2 {
		m.line("done")
		m.WriteString(flushPacket)
	} else {
		m.WriteString(flushPacket)
		m.line("done")
	}
	return m.Bytes()
}

// skipToPack reads past the lines that come before a pack.
func skipToPack(reply io.Reader) error {
	for range limit.Refs {
		var size [len(flushPacket)]byte
		if _, err := io.ReadFull(reply, size[:]); err != nil {
			return err
		}
		if string(size[:]) == delimiterPacket { // go-git's scanner refuses it
			continue
		}
		scanner := pktline.NewScanner(io.MultiReader(bytes.NewReader(size[:]), reply))
		if !scanner.Scan() {
			return cmp.Or(scanner.Err(), io.ErrUnexpectedEOF)
		}
		if line := strings.TrimSpace(string(scanner.Bytes())); line == "packfile" || line == "NAK" {
			return nil
		}
	}
	return errNotGit
}

// meter reports each read, and stops a reply that never ends.
type meter struct {
	reader io.Reader
	onRead func(n int)
	total  int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.reader.Read(p)
	if n > 0 {
		m.onRead(n)
	}
	if m.total += int64(n); m.total > limit.RepositoryBytes {
		return n, tooLarge("the transfer")
	}
	return n, err
}

func tooLarge(what string) error {
	return limit.Exceeded(searchdocs.TypeGit, what, limit.RepositoryBytes, "bytes", narrowHint)
}

const narrowHint = "Name a smaller folder with --path, or use the published package with --source registry."
