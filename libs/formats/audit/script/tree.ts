import { setOf } from '#libs/shared/kernel';

export type Grammar = 'python' | 'tsx' | 'typescript' | 'ruby' | 'go' | 'php' | 'rust' | 'java' | 'c-sharp';

/** A named node of a syntax tree. Keywords and signs are left out, and are read from the source. */
export interface Node {
  type: string;
  /** What it is to its parent, such as `left` or `body`. */
  field: string;
  start: number;
  end: number;
  children: Node[];
}

export interface Tree {
  root: Node;
  comments: Node[];
  hasError: boolean;
}

/** The child in the first of these fields that the node has. */
export function childIn({ children }: Node, ...fields: string[]): Node | undefined {
  for (const field of fields) for (const child of children) if (child.field === field) return child;
  return undefined;
}

/** The grammars mostly agree on their names, so one table serves them all. Any other node is read child by child. */
const TYPES = {
  name: `identifier constant variable_name instance_variable class_variable global_variable this self name
    shorthand_property_identifier shorthand_property_identifier_pattern type_identifier package_identifier
    property_identifier private_property_identifier field_identifier implicit_parameter import relative_scope`,
  number:
    'integer number int_literal integer_literal decimal_integer_literal octal_integer_literal hex_integer_literal',
  string: `string template_string encapsed_string interpreted_string_literal raw_string_literal string_literal
    verbatim_string_literal interpolated_string_expression bare_string heredoc_body nowdoc_body simple_symbol`,
  shell: 'subshell shell_command_expression',
  member: `attribute member_expression selector_expression field_expression field_access member_access_expression
    nullsafe_member_access_expression scope_resolution scoped_identifier scoped_type_identifier qualified_type
    qualified_name class_constant_access_expression`,
  index:
    'subscript subscript_expression element_reference index_expression array_access element_access_expression',
  call: `call call_expression new_expression method_invocation invocation_expression object_creation_expression
    implicit_object_creation_expression function_call_expression member_call_expression scoped_call_expression
    nullsafe_member_call_expression macro_invocation`,
  assignment: `assignment augmented_assignment assignment_expression augmented_assignment_expression named_expression
    assignment_statement operator_assignment compound_assignment_expr as_pattern`,
  declaration: `variable_declarator short_var_declaration var_spec const_spec let_declaration let_condition resource
    public_field_definition const_item static_item const_element property_element`,
  operation: `binary_operator boolean_operator comparison_operator binary_expression binary concatenated_string
    chained_string`,
  choice: 'conditional_expression ternary_expression conditional',
  list: `list tuple set dictionary array object hash expression_list argument_list literal_value string_array
    array_creation_expression array_initializer initializer_expression array_expression tuple_expression
    field_initializer_list collection_expression token_tree right_assignment_list anonymous_object_creation_expression`,
  pair: 'pair keyword_argument keyed_element field_initializer array_element_initializer argument',
  loop: `for_statement for_in_statement for range_clause for_in_clause enhanced_for_statement foreach_statement
    for_expression`,
  comprehension: 'list_comprehension set_comprehension dictionary_comprehension generator_expression',
  function: `function_definition function_declaration generator_function_declaration method_definition method
    singleton_method method_declaration function_item constructor_declaration local_function_statement
    arrow_function function_expression generator_function lambda func_literal closure_expression lambda_expression
    anonymous_function do_block`,
  class: 'class_definition class_declaration abstract_class_declaration class impl_item',
  return: 'return_statement return return_expression yield yield_expression',
  import: `import_statement import_from_statement import_spec require_expression require_once_expression
    include_expression include_once_expression`,
  export: 'export_statement',
  global: 'global_statement nonlocal_statement global_declaration',
  branch: `if_statement if_expression if unless if_modifier unless_modifier try_statement begin switch_statement
    switch_expression match_statement match_expression case while_statement`,
  block: 'statement_block block',
  /** It has the value of its first child: a cast, or a function with its types. */
  first:
    'as_expression satisfies_expression generic_function generic_name generic_type slice_expression interpolation',
  /** It holds no value that is followed. */
  inert: `not_operator regex type type_annotation type_arguments type_parameters interface_declaration
    type_alias_declaration use_declaration using_directive package_clause jsx_closing_element`,
};

export type Role = keyof typeof TYPES;

export const ROLES: ReadonlyMap<string, Role> = new Map(
  Object.entries(TYPES).flatMap(([role, types]) => [...setOf(types)].map((type) => [type, role as Role])),
);
