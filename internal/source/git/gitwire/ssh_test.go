//go:build unix

package gitwire_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/gitwire"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(seed byte) (ed25519.PrivateKey, ssh.Signer) {
	key := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	return key, must(ssh.NewSignerFromKey(key))
}

func listen(t *testing.T, network, address string, serve func(net.Conn)) net.Addr {
	listener := must(net.Listen(network, address))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr()
}

// serveSSH runs git-upload-pack in root, for the one user that it knows.
func serveSSH(t *testing.T, root string, host ssh.Signer, user ssh.PublicKey, v2 bool) net.Addr {
	config := &ssh.ServerConfig{PublicKeyCallback: func(conn ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if conn.User() != "git" || !bytes.Equal(key.Marshal(), user.Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host)
	return listen(t, "tcp", "127.0.0.1:0", func(conn net.Conn) {
		_, channels, requests, err := ssh.NewServerConn(conn, config)
		if err != nil {
			return
		}
		go ssh.DiscardRequests(requests)
		for incoming := range channels {
			if channel, requests, err := incoming.Accept(); err == nil {
				go runSession(root, channel, requests, v2)
			}
		}
	})
}

func runSession(root string, channel ssh.Channel, requests <-chan *ssh.Request, v2 bool) {
	defer channel.Close()
	env := os.Environ()
	for request := range requests {
		var variable struct{ Name, Value string }
		var command struct{ Line string }
		_ = request.Reply(v2 || request.Type == "exec", nil)
		if request.Type == "env" && v2 && ssh.Unmarshal(request.Payload, &variable) == nil {
			env = append(env, variable.Name+"="+variable.Value)
		} else if request.Type == "exec" && ssh.Unmarshal(request.Payload, &command) == nil {
			path := strings.Trim(strings.TrimPrefix(command.Line, "git-upload-pack "), "'")
			cmd := exec.Command("git", "-c", "uploadpack.allowFilter=true", "upload-pack", filepath.Join(root, path))
			cmd.Env, cmd.Stdout, cmd.Stderr = env, channel, channel.Stderr()
			input := must(cmd.StdinPipe())
			go func() { _, _ = io.Copy(input, channel); input.Close() }()
			_ = cmd.Run()
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{uint32(cmd.ProcessState.ExitCode())}))
			return
		}
	}
}

func TestSSH(t *testing.T) {
	server, _, commit := fixture(t, testkit.GitOptions{})
	_, hostKey := newKey(1)
	userKey, user := newKey(2)
	strangerKey, stranger := newKey(3)
	for name, test := range map[string]struct {
		oldProtocol, inFile bool
		key                 ed25519.PrivateKey
		known               ssh.Signer
		address             string
		want                searchdocs.Code
	}{
		"the agent's key":    {key: userKey, known: hostKey},
		"a key file":         {key: userKey, known: hostKey, inFile: true},
		"the old protocol":   {key: userKey, known: hostKey, oldProtocol: true},
		"a host alias":       {key: userKey, known: hostKey, address: "git@localhost:acme/sprocket"},
		"no such repository": {key: userKey, known: hostKey, address: "git@localhost:acme/other", want: searchdocs.CodeRepoNotFound},
		"a stranger's key":   {key: strangerKey, known: hostKey, want: searchdocs.CodeAuthRequired},
		"an unknown host":    {key: userKey, want: searchdocs.CodeAuthRequired},
		"a changed host key": {key: userKey, known: stranger, want: searchdocs.CodeAuthRequired},
	} {
		t.Run(name, func(t *testing.T) {
			home, at := t.TempDir(), serveSSH(t, server.Root, hostKey, user.PublicKey(), !test.oldProtocol)
			t.Setenv("HOME", home)
			t.Setenv("SSH_AUTH_SOCK", "")
			write(t, home+"/.ssh/config", fmt.Sprintf("Host localhost\n  HostName 127.0.0.1\n  Port %d\n", at.(*net.TCPAddr).Port))
			if test.known != nil {
				write(t, home+"/.ssh/known_hosts", knownhosts.Line([]string{at.String()}, test.known.PublicKey())+"\n")
			}
			if test.inFile {
				write(t, home+"/.ssh/id_ed25519", string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(test.key, "")))))
			} else {
				startAgent(t, test.key)
			}
			if test.address == "" {
				test.address = "ssh://git@" + at.String() + "/acme/sprocket"
			}
			if got := outcome(t, &gitwire.Client{}, test.address, commit); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func startAgent(t *testing.T, key ed25519.PrivateKey) {
	keys := agent.NewKeyring()
	if err := keys.Add(agent.AddedKey{PrivateKey: key}); err != nil {
		t.Fatal(err)
	}
	dir := must(os.MkdirTemp("", "agent")) // a socket's path must be short
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("SSH_AUTH_SOCK", listen(t, "unix", dir+"/socket", func(conn net.Conn) { _ = agent.ServeAgent(keys, conn) }).String())
}
