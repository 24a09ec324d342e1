name: original
summary: restore the recorded placement, and remove the record
note: It ignores `tolerate`, `spread` and every other setting that asks for a change. A rule's `skip` still holds.
