"""Translating moves: those that players make, and those that run by themselves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.translation import conditions, queries, values
from playtable.bagel.translation.arguments import Binding, needs_whole_move
from playtable.bagel.translation.code import NULL, Code, Type, bundle, listing
from playtable.bagel.translation.module import identifier, literal, where
from playtable.bagel.translation.scope import Scope
from playtable.bagel.translation.survey import Wanted, has_would, paths_from, under


def active_options(node: model.ActivePlayers) -> str:
    def entry(given: model.Entry) -> str:
        limit = given.max_moves or node.max_moves
        settings = [literal(given.stage)] * bool(given.stage) + [f"max_moves={limit}"] * bool(limit)
        return f"Entry({', '.join(settings)})"

    groups = {"current_player": node.current_player, "others": node.others, "all": node.all}
    settings = [f"{name}={entry(given)}" for name, given in groups.items() if given is not None]
    if node.value:
        settings.append(
            f"seats=({''.join(f'({int(seat)}, {entry(given)}), ' for seat, given in node.value.items())})"
        )
    if node.next is not None:
        settings.append(f"next={active_options(node.next)}")
    return f"Active({', '.join(settings + ['revert=True'] * node.revert)})"


def _for_each_entity(scope: Scope, entity: Code, statement: str) -> list[str]:
    """`statement` has a NUL where the entity goes, which no literal does."""
    if entity.type is Type.ENTITY:
        return [statement.replace("\0", entity.text)]
    loop = queries.through(scope, entity)
    return [f"{loop.heading}:", "    " + statement.replace("\0", loop.item.text)]


def _effect(binding: Binding, scope: Scope) -> list[str]:
    move, bound = binding.move, binding.entities
    at = where(move.at)
    front = ", at_front=True" if getattr(move, "position", "") == "First" else ""
    node = binding.nodes.get("entity")
    is_by_place = isinstance(node, model.Argument) and queries.is_by_place(node.conditions)
    place = ", by_place=True" if is_by_place else ""
    match move:
        case model.PlaceNew():
            lines: list[str] = []
            state = ""
            if move.entity.state:
                laid = bundle(
                    {key: values.translate(scope, value) for key, value in move.entity.state.items()}
                )
                scope, laid = scope.assign("laid_over", laid, lines)
                state = f", {laid.text}"
            statement = f"self.table.place(\0, {bound['destination'].text}, {at}{state}{front})"
            if not move.match_multiple:
                return lines + _for_each_entity(scope, bound["kind"], statement)
            _, kind = scope.bind("kind", Type.ENTITY)
            copies = (
                f"while self.table.can_draw({kind.text})"
                if move.all_copies
                else f"for _ in range({bound['count'].text})"
            )
            loops = [f"for {kind.text} in {bound['kinds'].text}:", f"    {copies}:"]
            return [*lines, *loops, "        " + statement.replace("\0", kind.text)]
        case model.MoveEntity():
            return _for_each_entity(
                scope,
                bound["entity"],
                f"self.table.move(\0, {bound['destination'].text}, {at}{front}{place})",
            )
        case model.RemoveEntity():
            return _for_each_entity(scope, bound["entity"], f"self.table.remove(\0, {at}{place})")
        case model.TakeFrom():
            source, destination = bound["source"].text, bound["destination"].text
            return [f"self.table.move({source}.children[0], {destination}, {at}, by_place=True)"]
        case model.SetState():
            change = ", ".join(
                scope.value(bound[part]) for part in ("key", "value", "options") if part in bound
            )
            return _for_each_entity(scope, bound["entity"], f"self.table.set_state(\0, {change})")
        case model.Shuffle():
            return [f"self.table.shuffle({bound['target'].text}, {at})"]
        case model.ForEach():
            loop = queries.through(scope, bound["targets"])
            inner = automatic(loop.scope.having(loopTarget=loop.item), move.move)
            return [f"{loop.clauses}:", f"    {inner or 'pass'}"]
        case model.SetActivePlayers():
            stage = move.options.current_player.stage if move.options.current_player else None
            name = "active_" + identifier(stage or "", "players")
            return [f"self.queue_active({scope.module.constant(name, active_options(move.options))})"]
    return ["self.queue_pass()" if isinstance(move, model.PassTurn) else "self.queue_end_turn()"]


def _checking(binding: Binding) -> Scope:
    """The scope in which `Would` can try the move."""
    own = binding.scope
    return replace(
        binding.checking,
        effect=lambda inner: _effect(binding, replace(own, variables=inner.variables, loops=inner.loops)),
    )


def _require_conditions(binding: Binding) -> None:
    scope = _checking(binding)
    binding.require(binding.rechecks(scope))
    binding.require(scope.test("is_allowed", conditions.each(scope, binding.move.conditions, None)))


def _carry_out(binding: Binding, wanted: Wanted) -> Code:
    """Write the effect and `then`, and give the move's report, of which others read `wanted`."""
    then = binding.move.then
    read = paths_from("moveConditionResults", then)
    report = NULL
    if wanted := wanted + under(read, 0):
        report = binding.keep_parts("report", binding.report(_checking(binding), wanted))
    binding.add(*_effect(binding, binding.scope))
    reports = [report]
    for place, move in enumerate(then, 1):
        scope = binding.scope.having(
            previousArguments=binding.arguments, moveConditionResults=listing(reports.copy())
        )
        is_read = under(paths_from("moveConditionResults", then[place:]), place) if read else []
        call = automatic(scope.about(f"{scope.topic}_then"), move, report=is_read)
        if call and is_read:
            reports.append(binding.keep("report", Code(call, Type.VALUE)))
        else:
            reports.append(NULL)
            binding.add(*[call] * bool(call))
    return report


def automatic(
    scope: Scope, move: model.Move, *, report: Wanted | None = None, gives_arguments: bool = False
) -> str:
    """The call that runs a move if it is valid, or nothing if it never is.

    The call yields the move's report or its arguments if asked to, and null if the move is skipped.
    """
    if isinstance(move, model.SetActivePlayers) and scope.is_between_turns:
        return ""
    gives = bool(report) or gives_arguments
    binding = Binding(scope, move, False, "return NULL" if gives else "return")
    binding.compute()
    binding.supply()
    if binding.is_impossible:
        return ""
    _require_conditions(binding)
    made = _carry_out(binding, report or [])
    if gives:
        binding.add(f"return {scope.value(made if report else binding.arguments)}")
    elif len(binding.lines) == 1:
        return binding.lines[0]
    return replace(scope, at=move.at).call(
        identifier(move.move_type), "Value" if gives else "None", binding.lines
    )


def in_order(scope: Scope, moves: Sequence[model.Move]) -> list[str]:
    """The lines that run `initialMoves`."""
    lines: list[str] = []
    readers = [place for place, move in enumerate(moves) if _reads_previous(move)]
    if readers and readers[-1] > 0:
        scope, previous = scope.assign("previous", NULL, lines)
        scope, latest = scope.having(previousArguments=previous).bind("latest", Type.VALUE)
    for place, move in enumerate(moves):
        is_read = bool(readers) and place < readers[-1]
        call = automatic(scope, move, gives_arguments=is_read)
        if call and is_read:
            lines += [
                f"{latest.text} = {call}",
                f"if not {latest.text}.is_null:",
                f"    {previous.text} = {latest.text}",
            ]
            continue
        lines += [call] * bool(call)
    return lines


def _reads_previous(move: model.Move) -> bool:
    return bool(paths_from("previousArguments", [move.model_copy(update={"then": ()})]))


def _legal(scope: Scope, move: model.Move) -> tuple[str, dict[str, str]]:
    """The method that lists a move's valid choices, and for each choice what it is made from."""
    binding = Binding(scope, move, True, "return")
    choices, sources = binding.choices, {}
    if not choices:
        binding.leave = "return False"
    binding.compute()
    is_supplied = isinstance(move, model.PlaceNew) and not needs_whole_move(move.entity)
    if is_supplied:
        binding.supply()
    chosen = []
    for name in choices:
        tests = [test for test in binding.nodes[name].conditions if not has_would(test)]
        binding.leave = "continue"
        if name == "state":
            options, sources[name] = binding.options()
            binding.scope, item = binding.scope.looping("state", Type.VALUE)
            binding.chosen(name, item)
            source, test = f"{options}.listed()", binding.passes(binding.checking, name, tests)
        else:
            sources[name] = f"lambda game: game{queries.group_of(scope, tests).removeprefix('self')}"
            # The choice can name itself through `moveArguments`, so its variable is known beforehand.
            binding.chosen(name, binding.scope.bind(name, Type.ENTITY)[1])
            loop = queries.search(binding.checking, tests, name)
            binding.scope, item = binding.scope.looping(name, Type.ENTITY)
            source, test = loop.source, loop.test
        binding.add(f"for {item.text} in {binding.scope.counted(source)}:")
        binding.depth += 1
        binding.require(test)
        chosen.append(item.text)
    if not is_supplied:
        binding.supply()
    for name in choices:
        binding.require(
            binding.passes(_checking(binding), name, list(filter(has_would, binding.nodes[name].conditions)))
        )
    _require_conditions(binding)
    binding.require(repr(not binding.is_impossible))
    binding.add(f"yield {', '.join(chosen)}" if choices else "return True")
    kinds = ["Value" if name == "state" else "Entity" for name in choices]
    returns = (
        "bool"
        if not kinds
        else f"Iterator[{kinds[0] if len(kinds) == 1 else f'tuple[{kinds[0]}, {kinds[1]}]'}]"
    )
    return scope.module.method(f"legal_{scope.topic}", {}, returns, binding.lines, at=move.at), sources


def of_player(scope: Scope, name: str, move: model.Move) -> tuple[str, str]:
    """Write a player's move. Give its method's name, and the test of whether it is legal at all."""
    module = scope.module
    legal, sources = _legal(scope, move)
    binding = Binding(scope, move, True, "return")
    parameters = {}
    for choice in binding.choices:
        binding.scope, variable = binding.scope.bind(choice, Type.VALUE if choice == "state" else Type.ENTITY)
        parameters[choice] = binding.scope.variables[variable.text]
    binding.compute()
    for choice in binding.choices:
        binding.chosen(choice, Code(choice, Type.VALUE if choice == "state" else Type.ENTITY))
    binding.supply()
    for choice in binding.choices if module.survey.has_secrets else ():
        if choice == "state":
            binding.entities["options"] = binding.keep("options", Code(binding.options()[0], Type.VALUE))
        elif choice == "entity" and isinstance(move, model.MoveEntity):
            binding.add(f"self.table.choose(entity, {binding.entities['destination'].text})")
        else:
            binding.add(f"self.table.{'choose' if choice == 'entity' else 'choose_holder'}({choice})")
    if module.survey.may_look_at_secrets(move):
        binding.add("self.table.note_peek()")
    if under(module.survey.payloads, name):
        payload = scope.value(bundle({"arguments": binding.arguments}))
        binding.add(f"self.table.note_payload({module.value(name)}, {payload})")
    _carry_out(binding, [])
    settings = "".join(f", {choice}={source}" for choice, source in sources.items())
    decorator = f"@action({literal(name)}, legal={legal}{settings})"
    body = [*binding.lines, "self.moved()"]
    method = module.method(scope.topic, parameters, "None", body, decorator, at=move.at)
    return method, f"any(True for _ in self.{legal}())" if sources else f"self.{legal}()"
