package keycorpus

import (
	"encoding/binary"
	"net/url"
	"strings"
	"testing"
)

// Spellings returns readable keys in forms that the files leave out.
func Spellings(t testing.TB) []Case {
	ed, rsa := line(t, "ed25519"), line(t, "rsa3072")
	modulus := blobOf(t, rsa)[22:]
	pem := string(Read(t, "ok-pkcs1-rsa3072.pem"))
	pemBody := strings.Split(pem, "-----")[2]
	endsInEOT := ed[:len(ed)-3] + "EOT"
	cut := ed[:len(ed)-4]

	var cases []Case
	reads := func(name, text, canonical, comment string) {
		cases = append(cases, Case{Name: name, Data: []byte(text), Canonical: canonical, Comment: comment})
	}
	warns := func(name, text, canonical, comment string) {
		reads(name, text, canonical, comment)
		cases[len(cases)-1].Warns = true
	}

	reads("utf16be-bom", inUTF16("\ufeff"+ed+" José 山田\r\n", binary.BigEndian), ed, "José 山田")
	reads("utf16le-no-bom", inUTF16(ed+" José", binary.LittleEndian), ed, "José")
	reads("utf16-with-a-byte-added", inUTF16(ed+" alice", binary.LittleEndian)+"\n", ed, "alice")
	reads("utf16-in-base64", encode(inUTF16("\ufeff"+ed+" José", binary.LittleEndian)), ed, "José")
	reads("byte-unknown-to-cp1252", ed+" b\xfc\x81ro", ed, "büro")
	reads("carriage-returns", wrap(rsa, 64, "\r")+" alice\r", rsa, "alice")
	reads("terminal-colours", "\x1b[32m"+ed+" alice\x1b[0m\n", ed, "alice")
	reads("joined-emoji", ed+" 👩\u200d💻", ed, "👩\u200d💻")

	reads("wrapped-inside-the-type", wrap(rsa, 5, "\n")+" alice", rsa, "alice")
	reads("padding-on-its-own-line", rsa[:len(rsa)-1]+"\n= alice", rsa, "alice")
	reads("shell-continuation", wrap(rsa, 60, "\\\n  "), rsa, "")
	reads("terraform-error-box", "│ "+wrap(rsa, 76, "\n│ "), rsa, "")
	reads("comment-on-next-line", ed+"\nalice@laptop\n", ed, "alice@laptop")
	reads("prose-around", "Hi Bob,\n\nmy key is "+ed+"\nThanks\n", ed, "")
	reads("type-in-capitals", "SSH-ED25519 "+digitsOf(ed), ed, "")
	reads("heredoc-key-ends-in-eot", "<<EOT\n"+ed[:len(ed)-3]+"\nEOT\nEOT\n", endsInEOT, "")

	reads("json-document", `{"keyData": "`+strings.NewReplacer("+", `\u002B`, "/", `\/`).Replace(rsa)+` Jos\u00e9 \"x\"\n", "path": "/home"}`, rsa, `José "x"`)
	reads("json-windows-account", `"`+ed+` CORP\\nina@PC\r\n"`, ed, `CORP\nina@PC`)
	reads("quoted-windows-account", `"`+ed+` CORP\nina@PC"`, ed, `CORP\nina@PC`)
	reads("windows-path-comment", ed+` C:\Users\tom\.ssh\rsa`, ed, `C:\Users\tom\.ssh\rsa`)
	reads("escaped-twice", wrap(rsa, 64, `\\r\\n`)+` alice\\r\\n`, rsa, "alice")
	reads("url-encoded", strings.ReplaceAll(url.QueryEscape(rsa+" alice@laptop\n"), "+", "%20"), rsa, "alice@laptop")
	reads("shell-command", "echo '"+ed+" alice' >> ~/.ssh/authorized_keys", ed, "alice")
	reads("comment-is-a-template", ed+" ${var.x} %{if} my private key", ed, "${var.x} %{if} my private key")

	reads("rfc4716-escaped", strings.ReplaceAll(rfc4716(rsa, "Comment: \"my key\"\n"), "\n", `\n`), rsa, "my key")
	reads("rfc4716-trailing-spaces", strings.ReplaceAll(rfc4716(rsa, "Comment: \"my \\\nkey\"\n"), "\n", "  \n"), rsa, "my key")
	reads("rfc4716-unquoted-comment", rfc4716(rsa, "comment: my key\nSubject: alice\n"), rsa, "my key")
	reads("pem-on-one-line", strings.ReplaceAll(pem, "\n", " "), rsa, "")
	reads("pem-in-base64", encode(pem), rsa, "")
	reads("pem-without-armour", pemBody, rsa, "")
	reads("pem-and-the-same-line", pem+rsa, rsa, "")
	reads("pem-dsa", dsaPEM, line(t, "dsa"), "")

	reads("old-key-commented-out", "# "+rsa+" old\n"+ed+" new\n", ed, "new")
	reads("same-key-twice-on-a-line", ed+" alice"+ed+" bob", ed, "alice")
	reads("hashed-known-host", "|1|F1E1KeoE/eEWhi10WpGv4OdiO6Y=|3988QV0VE8wmZL7suNrYQLITLCg= "+ed, ed, "")
	reads("needless-zeros", lineOf("ssh-rsa", "\x00\x01\x00\x01", "\x00"+modulus), rsa, "")

	warns("options-with-spaces", `command="echo \"a b\"",restrict `+ed+" alice", ed, "alice")
	warns("revoked-host-key", "@revoked *.example "+ed, ed, "")
	warns("comment-completes-a-cut-key", cut+" work", cut+"work", "")
	warns("next-line-completes-a-cut-key", cut+"\nwork", cut+"work", "")
	return cases
}

// dsaPEM is ok-plain-dsa.pub, converted by ssh-keygen -e -m PKCS8.
const dsaPEM = `-----BEGIN PUBLIC KEY-----
MIIBtzCCASwGByqGSM44BAEwggEfAoGBAKhLDE0jq8d3Jhlze5PqHLrg+Z3w5oAt
4h/Z0mQ3lbPi/0sdwhJ0jUkstHKvDFKYaK0dfJOSVJJUOXlho65CMRKGcS+RsPRP
eUHuuXc48S0WYHKimhoNwvWuJz06E9XvClxh73U2cTSShb6QiUq0QPkG5XuGtBhb
xASkBopd2da9AhUAwaUum9aGlldmguXKNQHrBjV5Kn0CgYEApqNfhXjFawTcVvrJ
7VNeTVCW8+sGuKJtDYzfchaQly9eD3nBHcL3LiZv2wg6bVsLfOmEl05TEJAp02OT
JHXbfT9+Cmne9B3lEcgjRJ7gpDOvCTFTZW5/ki04JYtbU9BT5hHQfr+JWp6GLX+z
xBr5qwFFyvUIlOGeStalvRhBCUMDgYQAAoGAJF0XsphGpkpWDJ/5KoW36zZnAxTj
btybCALoLKPWLVMbqoZKXLAKyHd41MkHIMYJ3tCYSQvrlVz+WtjHAvI6jRh1sNm1
yAU19dwRBzD5VD1jZSp/uswMwcfkUy0O0XKfr/OxslguBMLihnoSk3lt16sbUxkp
N5PpJPRAgRaS3PA=
-----END PUBLIC KEY-----
`
