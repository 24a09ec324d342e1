name: none
summary: respell nothing; only tolerate, spread and rules act
note: It starts from the placement as it stands, not from the record, so it can follow another profile.
