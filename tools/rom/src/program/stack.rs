//! How much stack a program needs, and so where its stack starts. The SDK's `rt/stack.rs` tells why
//! that is settled beforehand.

use super::Program;

const IWRAM: u32 = 0x0300_0000;
/// For the interrupt handlers, the commit and the mixer among them, which come on top of any call.
const HANDLERS: u32 = 768;

/// The memory in which a stack starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The fast one.
    Iwram,
    /// The large one.
    Ewram,
}

/// The stack of a program's `main`, or of one of its tests.
#[derive(Clone, Debug)]
pub struct StackPlan {
    /// The deepest chain of calls, outermost first, as indices of [`Program::functions`].
    pub chain: Vec<usize>,
    /// The bytes of that chain and of the handlers. Recursion and calls through pointers may add to it.
    pub need: u32,
    /// The bytes that the source asks for, or 0.
    pub wanted: u32,
    /// A function that calls itself, directly or through others.
    pub recursive: Option<usize>,
    /// The bytes that IWRAM has for the stack.
    pub iwram_room: u32,
    /// The bytes that EWRAM has for the stack and the heap.
    pub ewram_room: u32,
    /// Where it starts.
    pub place: Place,
    /// Where the SDK's record of this lies in the image.
    record: Option<usize>,
}

impl StackPlan {
    /// The first value of the stack pointer.
    pub fn top(&self) -> u32 {
        match self.place {
            Place::Iwram => IWRAM + self.iwram_room,
            Place::Ewram => IWRAM,
        }
    }

    /// Writes the plan into a cartridge image of its program, for start-up to follow.
    pub fn apply(&self, image: &mut [u8]) {
        let ewram_bytes = match self.place {
            Place::Iwram => 0,
            Place::Ewram => self.need.max(self.wanted).next_multiple_of(8),
        };
        let words = [ewram_bytes, self.recursive.is_some().into()].map(u32::to_le_bytes);
        if let Some(record) = self.record.and_then(|at| image.get_mut(at..)?.get_mut(..8)) {
            record.copy_from_slice(words.as_flattened());
        }
    }
}

impl Program {
    /// The plan for `main`, or `None` if the program lacks the linker script's symbols.
    pub fn main_stack(&self) -> Option<StackPlan> {
        self.stack(self.landmark("__vblank_main")?, 0)
    }

    /// The plan for starting at the function `entry`, which asks for `wanted` bytes.
    pub fn stack(&self, entry: u32, wanted: u32) -> Option<StackPlan> {
        let bottom = self.landmark("__stack_bottom")?;
        let iwram_room = self.landmark("__stack_top")?.saturating_sub(bottom.max(IWRAM));
        let ewram_room = IWRAM.saturating_sub(bottom);
        let wanted = wanted.max(self.landmark("__stack_wanted").unwrap_or(0));
        let record = self.landmark("__vblank_stack_plan").and_then(|it| self.offset_in_image(it));

        let mut search = Search::new(self);
        let chain = self.function_at(entry).map_or(Vec::new(), |it| search.deepest_from_entry(it));
        let frames = chain.iter().map(|&index| self.functions[index].frame);
        let need = frames.fold(HANDLERS, u32::saturating_add);
        let most = need.max(wanted);
        let moves = record.is_some() && most > iwram_room && most <= ewram_room;
        let place = if moves { Place::Ewram } else { Place::Iwram };
        let recursive = search.recursive;
        Some(StackPlan { chain, need, wanted, recursive, iwram_room, ewram_room, place, record })
    }
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    UnderWay,
    /// The bytes of the deepest chain from here, and its next function.
    Done(u32, Option<usize>),
}

/// A depth-first search of the calls.
struct Search<'a> {
    program: &'a Program,
    visits: Vec<Visit>,
    recursive: Option<usize>,
}

impl<'a> Search<'a> {
    fn new(program: &'a Program) -> Self {
        Self { program, visits: vec![Visit::NotYet; program.functions.len()], recursive: None }
    }

    /// A function that nothing calls by name is reached through a pointer, from at least as deep
    /// as `entry`. Other tests are such functions too, and do not count.
    fn deepest_from_entry(&mut self, entry: usize) -> Vec<usize> {
        let functions = &self.program.functions;
        let mut is_called = vec![false; functions.len()];
        functions.iter().flat_map(|it| &it.callees).for_each(|&callee| is_called[callee] = true);
        let is_entry = |name: &str| name.contains("__vblank_test") || name == "__vblank_main";
        let by_pointer =
            (0..functions.len()).filter(|&it| !is_called[it] && !is_entry(&functions[it].symbol));
        let callees = functions[entry].callees.iter().copied().chain(by_pointer);
        let first = callees.max_by_key(|&callee| self.depth(callee));
        let rest = std::iter::successors(first, |&caller| match self.visits[caller] {
            Visit::Done(_, next) => next,
            _ => None,
        });
        std::iter::once(entry).chain(rest).collect()
    }

    fn depth(&mut self, index: usize) -> u32 {
        let function = &self.program.functions[index];
        match self.visits[index] {
            Visit::Done(depth, _) => return depth,
            Visit::UnderWay => {
                // The recursion of these libraries, as in sorting, stays shallow.
                let name = function.name();
                if !["core::", "alloc::", "vblank::"]
                    .iter()
                    .any(|library| name.starts_with(library))
                {
                    self.recursive.get_or_insert(index);
                }
                return 0;
            }
            Visit::NotYet => self.visits[index] = Visit::UnderWay,
        }
        let mut deepest = (0, None);
        for &callee in function.callees.iter().filter(|_| !function.only_panics()) {
            let depth = self.depth(callee);
            if depth > deepest.0 {
                deepest = (depth, Some(callee));
            }
        }
        let depth = function.frame.saturating_add(deepest.0);
        self.visits[index] = Visit::Done(depth, deepest.1);
        depth
    }
}
