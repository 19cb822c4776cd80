package keycorpus

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

// line returns the type and base64 of a plain key file, without its comment.
func line(t testing.TB, name string) string {
	return strings.Join(strings.Fields(string(Read(t, "ok-plain-"+name+".pub")))[:2], " ")
}

func digitsOf(line string) string { return strings.Fields(line)[1] }

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func blobOf(t testing.TB, line string) string {
	blob, err := base64.StdEncoding.DecodeString(digitsOf(line))
	require.NoError(t, err)
	return string(blob)
}

// wire puts a length in front of each field.
func wire(fields ...string) string {
	var blob []byte
	for _, field := range fields {
		blob = append(binary.BigEndian.AppendUint32(blob, uint32(len(field))), field...)
	}
	return string(blob)
}

func lineOf(keyType string, fields ...string) string {
	return keyType + " " + encode(wire(keyType)+wire(fields...))
}

func wrap(text string, width int, joint string) string {
	var pieces []string
	for piece := range slices.Chunk([]byte(text), width) {
		pieces = append(pieces, string(piece))
	}
	return strings.Join(pieces, joint)
}

func armour(kind, der string) string {
	return "-----BEGIN " + kind + "-----\n" + wrap(encode(der), 64, "\n") + "\n-----END " + kind + "-----\n"
}

func rfc4716(line, headers string) string {
	return "---- BEGIN SSH2 PUBLIC KEY ----\n" + headers + wrap(digitsOf(line), 70, "\n") + "\n---- END SSH2 PUBLIC KEY ----\n"
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}
