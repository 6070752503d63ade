"""The gate: reads the pages, runs their code and holds each claim to it. It needs no MkDocs.

To learn how a wrong number is caught, read in this order:

1. `page` cuts a page into pieces, and `blocks` runs those that are code.
2. `claims` holds numbers to their tags. `maths` and `inputs` do so for formulas, and `vocabulary`
   and `words` for words.
3. `outline`, `beside` and `sentences` find what lacks a tag, or changes a number from outside.
4. `edition` and `run` apply all that to one page, `parity` compares the editions, and `book` does
   the whole book.

The rest can be read apart:

- Other things on a page: `figures`, `labels`, `live`, `movable`, `reference` and `evidence`.
- The copy button's programs: `copies`, `alone`, `trace`, `programs`, `fingerprint` and `training`.
- Measuring the gate: `audit` and `plants`.
"""
