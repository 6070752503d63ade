"""The gate: reads the pages, runs their code and holds each claim to it. It needs no MkDocs."""
