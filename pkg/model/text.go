package model

import (
	"encoding/hex"
	"encoding/json"
	"unicode/utf8"
)

// texts are labels or names from a user's file. JSON's strings are Unicode, so one
// that is not UTF-8 is written as {"hex": "e9"}.
type texts []string

type hexText struct {
	Hex string `json:"hex"`
}

func (t texts) MarshalJSON() ([]byte, error) {
	if t == nil {
		return []byte("null"), nil
	}
	items := make([]any, len(t))
	for i, text := range t {
		if items[i] = text; !utf8.ValidString(text) {
			items[i] = hexText{hex.EncodeToString([]byte(text))}
		}
	}
	return json.Marshal(items)
}

func (t *texts) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil || items == nil {
		return err
	}
	*t = make(texts, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &(*t)[i]) == nil {
			continue
		}
		var h hexText
		if err := json.Unmarshal(item, &h); err != nil {
			return err
		}
		bytes, err := hex.DecodeString(h.Hex)
		if err != nil {
			return err
		}
		(*t)[i] = string(bytes)
	}
	return nil
}
