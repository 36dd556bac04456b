package hadoop

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The limits on entities. What they expand to counts towards [MaxXMLSize].
const (
	maxEntityDepth = 64
	maxEntityUses  = 100_000
)

// entityMark is a character that Unicode keeps out of all text. The decoder would put an entity's value in as plain
// text, though it may hold elements and other entities. So it is given the name between two marks, for us to expand.
const entityMark = "\ufdd0"

// entities are those that one file declares.
type entities struct {
	declared map[string]entity // a parameter entity's name begins with %
	marks    map[string]string // for [xml.Decoder.Entity]
	totals   *totals
	depth    int
}

type entity struct {
	value    string
	external bool
}

// declaration matches what matters in a DOCTYPE: an entity, the use of a parameter entity, or a quoted text to pass over.
var declaration = regexp.MustCompile(`<!ENTITY\s+(%?)\s*([^\s"'>]+)\s+("[^"]*"|'[^']*'|SYSTEM|PUBLIC)|(%[^\s;"'<>]+);|"[^"]*"|'[^']*'|(?s:<!--.*?-->)`)

// declare reads the declarations of a DOCTYPE. The first of a name stands.
func (e *entities) declare(doctype string) error {
	for {
		at := declaration.FindStringIndex(doctype)
		if at == nil {
			return nil
		}
		match := declaration.FindStringSubmatch(doctype[at[0]:at[1]])
		doctype = doctype[at[1]:]
		name, value, used := match[1]+match[2], match[3], match[4]
		if used != "" {
			if err := e.use(used, e.declare); err != nil {
				return err
			}
		}
		if _, known := e.declared[name]; known || name == "" {
			continue
		}
		if len(e.declared) == maxEntityUses {
			return fmt.Errorf("the file passes the limit of %d entities", maxEntityUses)
		}
		e.marks[name] = entityMark + name + entityMark
		if value == "SYSTEM" || value == "PUBLIC" {
			e.declared[name] = entity{external: true}
		} else {
			e.declared[name] = entity{value: replaceCharacterCodes(value[1 : len(value)-1])}
		}
	}
}

var characterCode = regexp.MustCompile(`&#(\d+|x[[:xdigit:]]+);`)

// replaceCharacterCodes is done when an entity is declared, so that &#60; in one opens an element.
func replaceCharacterCodes(value string) string {
	return characterCode.ReplaceAllStringFunc(value, func(code string) string {
		digits, base := code[len("&#"):len(code)-len(";")], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		n, _ := strconv.ParseInt(digits, base, 32) // one that is too large becomes U+FFFD
		return string(rune(n))
	})
}

// use gives an entity's value to read, within the limits.
func (e *entities) use(name string, read func(value string) error) error {
	entity, known := e.declared[name]
	e.totals.entityUses++
	e.totals.size += len(entity.value)
	switch {
	case !known:
		return fmt.Errorf("the entity %.60q is not declared", name)
	case entity.external:
		return fmt.Errorf("the entity %.60q is external, and those are not read; use xi:include for a local file", name)
	case e.depth == maxEntityDepth:
		return fmt.Errorf("the entity %.60q contains itself, or entities pass the limit of %d levels", name, maxEntityDepth)
	case e.totals.entityUses > maxEntityUses || e.totals.size > MaxXMLSize:
		return fmt.Errorf("the entities pass the limit of %d uses, or of %d MiB with the file", maxEntityUses, MaxXMLSize>>20)
	}
	e.depth++
	defer func() { e.depth-- }()
	return read(entity.value)
}

// visitor takes a token and, unless that is text, the decoder of the file or the entity that has it.
type visitor func(*xml.Decoder, xml.Token) error

// read visits a decoder's tokens, with those of each entity in its place.
func (e *entities) read(decoder *xml.Decoder, visit visitor) error {
	for {
		token, err := decoder.Token()
		if data, isText := token.(xml.CharData); isText {
			err = e.expand(string(data), visit)
		} else if err == nil {
			err = visit(decoder, token)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errors.New(syntax.Msg) // its line would be that of an entity
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// expand visits the plain parts of decoded text, and the tokens of each entity between them.
func (e *entities) expand(decoded string, visit visitor) error {
	for {
		plain, rest, found := strings.Cut(decoded, entityMark)
		err := visit(nil, xml.CharData(plain))
		if err != nil || !found {
			return err
		}
		var name string
		name, decoded, _ = strings.Cut(rest, entityMark)
		err = e.use(name, func(value string) error { return e.read(e.newDecoder([]byte(value)), visit) })
		if err != nil {
			return err
		}
	}
}

// attribute returns the value of an element's attribute, with its entities expanded.
func (e *entities) attribute(element xml.StartElement, name string) (value string, found bool, err error) {
	i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
	if i < 0 {
		return "", false, nil
	}
	var text []byte
	err = e.expand(element.Attr[i].Value, func(_ *xml.Decoder, token xml.Token) error {
		data, isText := token.(xml.CharData)
		if !isText {
			return errors.New("an entity in an attribute holds an element")
		}
		text = append(text, data...)
		return nil
	})
	return string(text), true, err
}

func (e *entities) newDecoder(data []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Entity = e.marks
	return decoder
}
