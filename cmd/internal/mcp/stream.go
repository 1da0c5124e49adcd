package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"example.com/devstate.git/schemas"
)

// maxMessageBytes has room for the longest text, with every character escaped.
const maxMessageBytes = 1 << 20

// patience is how long a request may hold up the next. It outlasts the wait for a session's lock.
const patience = 15 * time.Second

// A stream filters and orders the client's messages for the SDK's stdio transport. On its own, that transport
// ends at the first malformed message, serves requests in any order, and drops pending requests when stdin closes.
type stream struct {
	stdout  io.Writer
	writing sync.Mutex
	// awaited is the last request's id. answered is closed when that request has its response.
	awaited  jsonrpc.ID
	answered chan struct{}
}

// pass forwards valid messages and refuses the rest. Each request waits for the answer to the previous request.
func (s *stream) pass(stdin io.Reader, server *io.PipeWriter) {
	lines := bufio.NewReaderSize(schemas.Text(stdin), maxMessageBytes)
	for {
		line, err := nextLine(lines)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			s.refuse(nil, jsonrpc.CodeInvalidRequest, "the message is larger than the limit of 1 MiB")
			continue
		case len(line) > 0:
			s.passOne(line, server)
		}
		if err != nil {
			s.awaitAnswer()
			_ = server.Close()
			return
		}
	}
}

// nextLine returns the next line. It skips a line that is too long, and returns bufio.ErrBufferFull.
func nextLine(lines *bufio.Reader) ([]byte, error) {
	line, err := lines.ReadSlice('\n')
	for skipped := err; errors.Is(skipped, bufio.ErrBufferFull); {
		_, skipped = lines.ReadSlice('\n')
	}
	return bytes.TrimSpace(line), err
}

func (s *stream) passOne(line []byte, server io.Writer) {
	if schemas.NestsTooDeep(line) || !json.Valid(line) {
		s.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON, or is nested more than 64 deep")
		return
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil || line[0] != '{' {
		s.refuse(line, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		return
	}
	// A subscription is answered only when it ends.
	if request, is := message.(*jsonrpc.Request); is && request.IsCall() && request.Method != "ping" && request.Method != "subscriptions/listen" {
		s.awaitAnswer()
		s.writing.Lock()
		s.awaited = request.ID
		s.answered = make(chan struct{})
		s.writing.Unlock()
	}
	_, _ = fmt.Fprintf(server, "%s\n", line) // it fails only once the server has ended
}

func (s *stream) awaitAnswer() {
	s.writing.Lock()
	answered := s.answered
	s.writing.Unlock()
	if answered == nil {
		return
	}
	select {
	case <-answered:
	case <-time.After(patience):
	}
}

// refuse sends an error response, with the request's id if line has a readable id.
func (s *stream) refuse(line []byte, code int64, reason string) {
	var response struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}
	var request struct{ ID json.RawMessage }
	if json.Unmarshal(line, &request) == nil && len(request.ID) > 0 && request.ID[0] != '{' && request.ID[0] != '[' {
		response.ID = request.ID
	}
	response.Version = "2.0"
	response.Error = &jsonrpc.Error{Code: code, Message: reason}
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = json.NewEncoder(s.stdout).Encode(response) // a client that has hung up closes stdin too
}

// Write sends one whole message from the server to the client.
func (s *stream) Write(line []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	n, err := s.stdout.Write(line)
	message, _ := jsonrpc.DecodeMessage(line)
	if response, is := message.(*jsonrpc.Response); is && response.ID == s.awaited && s.answered != nil {
		close(s.answered)
		s.answered = nil
	}
	return n, err
}

// Close does nothing, since the process owns stdout.
func (s *stream) Close() error { return nil }
