package gonb

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// This file has the wire format of Jupyter's messaging protocol, version 5.

const delimiter = "<IDS|MSG>"

type header struct {
	ID      string `json:"msg_id"`
	Type    string `json:"msg_type"`
	Session string `json:"session"`
	User    string `json:"username"`
	Date    string `json:"date"`
	Version string `json:"version"`
}

// A message holds the parts of a message from the kernel that the client uses.
type message struct {
	kind    string
	parent  string // The id of the request that it answers.
	content json.RawMessage
}

// A session signs messages with the key that it shares with a kernel.
type session struct {
	id, key string
}

// encode returns the frames of a request, and its id.
func (s session) encode(kind string, content any) (frames [][]byte, id string, err error) {
	id = rand.Text()
	head, err := json.Marshal(header{id, kind, s.id, "runner", time.Now().Format(time.RFC3339), "5.3"})
	if err != nil {
		return nil, "", err
	}
	body, err := json.Marshal(content)
	if err != nil {
		return nil, "", err
	}
	parts := [][]byte{head, []byte("{}"), []byte("{}"), body}
	return append([][]byte{[]byte(delimiter), s.sign(parts)}, parts...), id, nil
}

func (s session) decode(frames [][]byte) (message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return message{}, errors.New("a message from the kernel is cut short")
	}
	parts := frames[at+2 : at+6]
	if !hmac.Equal(frames[at+1], s.sign(parts)) {
		return message{}, errors.New("a message from the kernel has a wrong signature")
	}
	var head, parent header
	if err := errors.Join(json.Unmarshal(parts[0], &head), json.Unmarshal(parts[1], &parent)); err != nil {
		return message{}, err
	}
	return message{kind: head.Type, parent: parent.ID, content: parts[3]}, nil
}

func (s session) sign(parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(s.key))
	for _, p := range parts {
		mac.Write(p)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}
