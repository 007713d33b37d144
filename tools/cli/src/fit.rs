//! What `vblank build` and `vblank size` say when IWRAM is short, of stack or of room for code.

use vblank_rom::program::{Place, Program, StackPlan};

/// A stack with less than this to spare is one new local away from not fitting.
const MARGIN: u32 = 1024;

/// Whole lines, each a warning or a note about the program `name`.
pub fn remarks(name: &str, program: &Program) -> Vec<String> {
    let stack = program.main_stack().and_then(|plan| about_stack(program, &plan));
    let stack = stack.map(|text| format!("warning: {name} {text}"));
    let spill = about_spill(program).map(|text| format!("note: {name} {text}"));
    stack.into_iter().chain(spill).collect()
}

fn about_stack(program: &Program, plan: &StackPlan) -> Option<String> {
    let StackPlan { need, iwram_room, ewram_room, .. } = *plan;
    let outcome = match plan.place {
        Place::Ewram if plan.wanted >= need => return None,
        Place::Ewram => ", so the stack is in the slower EWRAM".into(),
        Place::Iwram if need > iwram_room => {
            format!(" and EWRAM {ewram_room}, so it may end in a stack overflow")
        }
        Place::Iwram if need + MARGIN > iwram_room => ", which is little more".into(),
        Place::Iwram => return None,
    };
    let functions = plan.chain.iter().map(|&index| &program.functions[index]);
    let largest = functions.max_by_key(|function| function.frame)?;
    let optional = program.landmark("__optional_end")? - program.landmark("__optional_start")?;
    let advice = if plan.wanted == 0 && optional > 0 && need + MARGIN <= iwram_room + optional {
        format!("#[vblank::entry(stack = {})] moves code to ROM to make room", need + MARGIN)
    } else {
        "Keep large values in #[vblank::ewram] statics, or make them smaller".into()
    };
    Some(format!(
        "needs about {need} bytes of stack and IWRAM leaves {iwram_room}{outcome}. \
         The largest frame is {} bytes, of {}. {advice}.",
        largest.frame,
        largest.name(),
    ))
}

fn about_spill(program: &Program) -> Option<String> {
    let spilled: Vec<_> = program.functions.iter().filter(|it| program.is_spilled(it)).collect();
    let bytes: u32 = spilled.iter().map(|function| function.size).sum();
    let names: Vec<_> = spilled.iter().map(|function| function.name()).collect();
    (bytes > 0).then(|| {
        format!(
            "has no room in IWRAM for {bytes} bytes of code, which run more slowly from ROM: {}. \
             Marking large statics #[vblank::ewram] makes room.",
            names.join(", ")
        )
    })
}
