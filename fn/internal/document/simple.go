package document

import (
	"bytes"
	"strings"
)

// This file tells the scalars that need no parser.

// maxKey is well below the length up to which YAML takes a key without a question mark.
const maxKey = 512

// cutKey cuts `key: rest`, if the key is a simple scalar.
func cutKey(line []byte) (key, rest []byte, found bool) {
	key, rest, found = bytes.Cut(line, []byte(": "))
	if !found {
		key, found = bytes.CutSuffix(line, []byte(":"))
	}
	return key, rest, found && len(key) < maxKey && isSimplePlain(key)
}

// cutComment cuts `value # comment`. The comment keeps the spaces before it, unless there is only the usual one.
func cutComment(text []byte) (value []byte, comment string) {
	i := bytes.Index(text, []byte(" #"))
	if i <= 0 || !isPrintableASCII(text[i:]) {
		return text, ""
	}
	value = bytes.TrimRight(text[:i], " ")
	if len(value) == i {
		return value, string(text[i+1:])
	}
	return value, string(text[len(value):])
}

// isSimplePlain reports whether text, written without quotes, stands for just those characters.
func isSimplePlain(text []byte) bool {
	afterDashes := bytes.TrimPrefix(bytes.TrimPrefix(text, []byte("-")), []byte("-"))
	isFlag := len(afterDashes) > 0 && isLetter(afterDashes[0])
	if len(text) == 0 || !isFlag && strings.IndexByte("0123456789/_$", text[0]) < 0 {
		return false
	}
	for i, c := range text {
		isLast := i == len(text)-1
		switch {
		case c < ' ' || c > '~':
			return false
		case c == ':' && (isLast || text[i+1] == ' '):
			return false
		case c == ' ' && (isLast || text[i+1] == '#'):
			return false
		}
	}
	return true
}

// isSimpleQuoted reports whether text is in quotes, and has no escapes.
func isSimpleQuoted(text []byte) bool {
	if len(text) < 2 || text[0] != '"' && text[0] != '\'' || text[len(text)-1] != text[0] {
		return false
	}
	inner := text[1 : len(text)-1]
	return isPrintableASCII(inner) && bytes.IndexByte(inner, text[0]) < 0 && bytes.IndexByte(inner, '\\') < 0
}

// isCertainlyText reports whether a simple plain scalar is no number, date, boolean or null.
func isCertainlyText(text []byte) bool {
	if len(text) == 0 || !isLetter(text[0]) {
		return false
	}
	return len(text) > len("false") || len(text) < len("true") || strings.IndexByte("tTfFnN", text[0]) < 0 || string(text) == "name"
}

func isLetter(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isPrintableASCII(text []byte) bool {
	for _, c := range text {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return true
}
