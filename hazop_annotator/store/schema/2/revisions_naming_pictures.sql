-- Few revisions name their picture, and every result has to ask whether any does.
CREATE INDEX revisions_naming_pictures ON revisions (frame) WHERE instr(value, '"picture":');
