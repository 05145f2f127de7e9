#!/bin/sh
# Writes one text in each format, with pandoc and with LibreOffice: sh make.sh
set -eu
scratch="$(mktemp -d)"
cat >"$scratch/text.md" <<'END'
# Haushalt für Köln

Taxes **rise** to*day*`<w:r><w:rPr><w:vanish/></w:rPr><w:t>SECRET</w:t></w:r>`{=openxml}.[^1] See
[the plan](https://example.org/plan) for €5.

Налоги, φόροι

| Party | Seats |
|---|---|
| Left | 12 |

Außen-\
und Sicherheitspolitik

[^1]: Not for all.
END
for format in docx odt rtf html; do
  pandoc --standalone --variable pagetitle=Budget --metadata document-css=false \
    "$scratch/text.md" --output "pandoc.$format"
done
cp pandoc.docx "$scratch/libreoffice.docx"
for format in docx odt rtf pdf; do
  soffice "-env:UserInstallation=file://$scratch/profile" --headless --convert-to "$format" \
    "$scratch/libreoffice.docx"
done
rm -r "$scratch"
