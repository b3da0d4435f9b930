"""What a later OpenAPI document takes away from a program that was written against an earlier one."""

_AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def breaks(old, new):
    return list(_Comparison(old, new).documents())


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def documents(self):
        for path, operations in self.old["paths"].items():
            for method, old in operations.items():
                where = f"{method.upper()} {path}"
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self.schemas(_inputs(old), _inputs(new), where, is_input=True)
                    yield from self.schemas(_replies(old), _replies(new), f"{where} reply", is_input=False)
                else:
                    yield f"{where} is gone"

    def schemas(self, old, new, where, is_input, within=()):
        if "$ref" in old:
            if old["$ref"] in within:
                return
            within = (*within, old["$ref"])
        olds, news = _choices(old, self.old), _choices(new, self.new)
        # Whatever was accepted must still be, and whatever is sent back must be of a kind that was promised.
        for one in olds if is_input else news:
            pairs = [(one, other) if is_input else (other, one) for other in (news if is_input else olds)]
            tries = [list(self.plain(*pair, where, is_input, within)) for pair in pairs]
            yield from min(tries, key=lambda found: (f"{where} changed type" in found, len(found)))

    def plain(self, old, new, where, is_input, within):
        if (old.get("type"), old.get("format")) != (new.get("type"), new.get("format")):
            yield f"{where} changed type"
            return
        if is_input and _is_stricter(old, new):
            yield f"{where} takes fewer values"
        was_required, is_required = set(old.get("required", [])), set(new.get("required", []))
        old_parts, new_parts = _parts(old), _parts(new)
        for name, part in old_parts.items():
            if name not in new_parts:
                yield f"{where} {name} is gone"
                continue
            if not is_input and name in was_required - is_required:
                yield f"{where} {name} may now be left out"
            yield from self.schemas(part, new_parts[name], f"{where} {name}", is_input, within)
        if is_input:
            yield from (f"{where} {name} is now required" for name in sorted(is_required - was_required))


def _choices(schema, document):
    if "$ref" in schema:
        return _choices(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    listed = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    return [choice for one in listed for choice in _choices(one, document)] if listed else [schema]


def _parts(schema):
    inner = {name: schema[name] for name in ("items", "additionalProperties") if isinstance(schema.get(name), dict)}
    return schema.get("properties", {}) | inner | dict(enumerate(schema.get("prefixItems", [])))


def _is_stricter(old, new):
    return (
        ("enum" in new and not ("enum" in old and set(old["enum"]) <= set(new["enum"])))
        or any(name in new and (name not in old or new[name] < old[name]) for name in _AT_MOST)
        or any(name in new and (name not in old or new[name] > old[name]) for name in _AT_LEAST)
        or new.get("pattern") not in (None, old.get("pattern"))
    )


def _inputs(operation):
    """The parameters and the body, as the fields of one object."""
    named = {f"{one['in']} {one['name']}": one for one in operation.get("parameters", [])}
    if body := operation.get("requestBody"):
        named["body"] = body | {"schema": _content(body)}
    required = [name for name, one in named.items() if one.get("required")]
    return {"properties": {name: one["schema"] for name, one in named.items()}, "required": required}


def _replies(operation):
    return {"properties": {status: _content(reply) for status, reply in operation["responses"].items()}}


def _content(holder):
    return {"properties": {kind: one.get("schema", {}) for kind, one in holder.get("content", {}).items()}}
