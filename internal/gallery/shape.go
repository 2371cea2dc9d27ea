//go:build !js

package gallery

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/orrery/orrery/internal/gallery/api"
)

const (
	maxTitle, maxDescription, maxTag, maxWords = 200, 10_000, 40, 200 // characters
	maxTags                                    = 16
	maxThumbnail                               = 256 << 10 // bytes
	maxThumbnailSide                           = 1024      // pixels
	maxSeed                                    = 1<<53 - 1 // which JavaScript holds exactly
)

func refuse(status int, format string, args ...any) error {
	return &api.Error{Status: status, Reason: fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func tooLarge(format string, args ...any) error {
	return refuse(http.StatusRequestEntityTooLarge, format, args...)
}

func readDraft(body io.Reader) (d api.Draft, err error) {
	text, err := io.ReadAll(body)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return d, tooLarge("the request is too large: a model with its inputs and log may have %d MiB", api.MaxContent>>20)
	} else if err != nil {
		return d, malformed("the request broke off: send it again")
	}
	if !utf8.Valid(text) {
		return d, malformed("the request is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&d)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return d, malformed("%s must be %s", wrong.Field, describe(wrong.Type))
	} else if ok || errors.Is(err, io.EOF) {
		return d, malformed("the request must be a JSON object with a title and content")
	} else if err != nil {
		return d, malformed("the request is not a draft in JSON: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return d, malformed("the request goes on after its JSON object")
	}
	return tidy(d)
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[[]byte]():
		return "a string in base64"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "an object"
	}
	return "a whole number from 0 to 2^53 - 1"
}

// tidy checks a draft, and returns it as it will be stored.
func tidy(d api.Draft) (api.Draft, error) {
	if d.Title = strings.TrimSpace(d.Title); d.Title == "" {
		return d, malformed("the title is empty: give one")
	}
	if len(d.Tags) > maxTags {
		return d, malformed("there are %d tags, and the limit is %d", len(d.Tags), maxTags)
	}
	tags := []string{}
	for _, tag := range d.Tags {
		tag = tagName(tag)
		if err := checkText("a tag", tag, maxTag, ""); err != nil {
			return d, err
		}
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	d.Tags = tags
	if err := checkText("the title", d.Title, maxTitle, ""); err != nil {
		return d, err
	}
	if err := checkText("the description", d.Description, maxDescription, "\t\r\n"); err != nil {
		return d, err
	}
	if err := checkContent(d.Content); err != nil {
		return d, err
	}
	return d, checkThumbnail(d.Thumbnail)
}

func tagName(tag string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(tag), " ")))
}

// checkText refuses control characters but for those allowed, as a terminal would obey them.
func checkText(what, text string, most int, allowed string) error {
	if length := utf8.RuneCountInString(text); length > most {
		return malformed("%s has %d characters, and the limit is %d", what, length, most)
	}
	for _, r := range text {
		if unicode.IsControl(r) && !strings.ContainsRune(allowed, r) {
			return malformed("%s has the control character %U: remove it", what, r)
		}
	}
	return nil
}

func checkContent(c api.Content) error {
	switch {
	case c.Size() > api.MaxContent:
		return tooLarge("the model with its inputs and log has %d bytes, and the limit is %d MiB", c.Size(), api.MaxContent>>20)
	case !strings.HasPrefix(strings.TrimSpace(c.IR), "{") || !json.Valid([]byte(c.IR)):
		return malformed("content.ir must be a string that holds a JSON object, the compiled model")
	case c.Seed > maxSeed:
		return malformed("content.seed must be below 2^53")
	}
	return nil
}

func checkThumbnail(picture []byte) error {
	if len(picture) == 0 {
		return nil
	}
	if len(picture) > maxThumbnail {
		return tooLarge("the thumbnail has %d bytes, and the limit is %d KiB", len(picture), maxThumbnail>>10)
	}
	// The size that it claims is checked before any pixel is allocated.
	if size, err := png.DecodeConfig(bytes.NewReader(picture)); err == nil && max(size.Width, size.Height) > maxThumbnailSide {
		return tooLarge("the thumbnail is %d×%d pixels, and the limit is %d a side", size.Width, size.Height, maxThumbnailSide)
	}
	rest := bytes.NewReader(picture)
	if _, err := png.Decode(rest); err != nil || rest.Len() > 0 {
		return malformed("the thumbnail must be a whole PNG file, with nothing after it")
	}
	return nil
}
