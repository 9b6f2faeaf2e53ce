"""The language server. `pellucid.ide` has the answers, and this puts them in the protocol's terms."""
